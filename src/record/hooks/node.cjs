// Profiles each thread of each Node process of a run, and saves it however it ends.
'use strict';
const fs = require('fs');
const path = require('path');
const { Session } = require('inspector');
const { Worker, isMainThread, threadId, workerData } = require('worker_threads');

const folder = path.dirname(__dirname);
const HOOK = 'process[Symbol.for("heatline")]';
const WORKER_LIMIT_MS = 2000;
const SAMPLER = process.env.HEATLINE_MEMORY
  ? { domain: 'HeapProfiler', start: 'startSampling', stop: 'stopSampling', ending: 'heapprofile',
    prefix: 'Heap', options: { samplingInterval: 32768 } }
  : { domain: 'Profiler', start: 'start', stop: 'stop', ending: 'cpuprofile', prefix: 'CPU' };

// Heatline writes a new line here for each signal that the program is sent.
function readSignal() {
  const file = path.join(folder, 'signal');
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
}

// A busy thread never gets to its signal listeners, but the inspector interrupts it.
function watchForSignals(seen) {
  setInterval(() => {
    const line = readSignal();
    if (line === seen || line === '') return;
    seen = line;
    const signal = line.startsWith('SIGINT') ? 'SIGINT' : 'SIGTERM';
    const session = new Session();
    session.connectToMainThread();
    session.post('Runtime.evaluate', { expression: `${HOOK}.interrupt("${signal}")` }, (_, reply) => {
      session.disconnect();
      if (reply?.result.value) process.kill(process.pid, signal);
    });
  }, 100);
}

// In microseconds, on the clock of a profile.
const now = () => Number(process.hrtime.bigint() / 1000n);

// Leaves out the time that starting and stopping the profiler took.
function trim(profile, from, to) {
  const { samples, timeDeltas, startTime, endTime } = profile;
  if (timeDeltas === undefined || from < startTime || to > endTime) return profile;
  const trimmed = { ...profile, startTime: from, endTime: to, samples: [], timeDeltas: [] };
  const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
  let time = startTime, last = from;
  samples.forEach((id, i) => {
    time += timeDeltas[i];
    if (time < from || time > to) {
      nodes.get(id).hitCount = Math.max(nodes.get(id).hitCount - 1, 0);
      return;
    }
    trimmed.samples.push(id);
    trimmed.timeDeltas.push(time - last);
    last = time;
  });
  return trimmed.samples.length > 0 ? trimmed : profile;
}

// V8 forgets the names of scripts that have ended, even the main one. URLS has them by id.
function nameScripts(profile, urls) {
  for (const pending = profile.head ? [profile.head] : []; pending.length > 0;) {
    const { callFrame, children } = pending.pop();
    if (!callFrame.url) callFrame.url = urls.get(callFrame.scriptId) ?? '';
    for (const child of children) pending.push(child);
  }
  return profile;
}

function profileThread() {
  const session = new Session();
  const urls = new Map();
  let sequence = 0;
  let name = null;
  let started;

  function begin() {
    // As --cpu-prof names its files.
    const time = new Date().toISOString().replace(/[-:]/g, '').replace('T', '.').slice(0, 15);
    name = path.join(folder, `${SAMPLER.prefix}.${time}.${process.pid}.${threadId}.${String(++sequence).padStart(3, '0')}`);
    try {
      fs.writeFileSync(`${name}.running`, 'node');
      session.post(`${SAMPLER.domain}.${SAMPLER.start}`, SAMPLER.options);
      started = now();
    } catch { // The recording is over.
      name = null;
    }
  }

  function save(goesOn) {
    if (name === null) return;
    const stopped = now();
    session.post(`${SAMPLER.domain}.${SAMPLER.stop}`, (_, reply) => {
      try {
        const profile = nameScripts(trim(reply.profile, started, stopped), urls);
        fs.writeFileSync(`${name}.running`, JSON.stringify(profile));
        fs.renameSync(`${name}.running`, `${name}.${SAMPLER.ending}`);
      } catch {}
    });
    name = null;
    if (goesOn) begin();
  }

  // Workers that are ended from outside get no exit event. ONLY is a thread's id, or undefined.
  function saveWorkers(goesOn, only) {
    const marks = !fs.existsSync(folder) ? [] : fs.readdirSync(folder).filter((file) => {
      const [, , , pid, thread, , ending] = file.split('.');
      return ending === 'running' && +pid === process.pid && +thread !== 0 && +thread === (only ?? +thread);
    });
    if (marks.length === 0) return;
    const workers = [];
    const expression = `${HOOK}?.saveThread(${goesOn}, ${only})`;
    const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression } });
    const link = new Session();
    link.connect();
    link.on('NodeWorker.attachedToWorker', ({ params }) => workers.push(params.sessionId));
    link.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
    for (const sessionId of workers) link.post('NodeWorker.sendMessageToWorker', { sessionId, message });
    const deadline = Date.now() + WORKER_LIMIT_MS;
    while (marks.some((file) => fs.existsSync(path.join(folder, file))) && Date.now() < deadline)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    link.disconnect();
  }

  function saveAll(goesOn) {
    save(false);
    if (isMainThread) saveWorkers(goesOn);
    if (goesOn) begin();
  }

  // Whether the signal ends the program, as it would without this listener.
  const listeners = new Map();
  function interrupt(signal) {
    const listener = listeners.get(signal);
    const ends = listener !== undefined && process.listenerCount(signal) === 1;
    saveAll(!ends);
    listeners.delete(signal);
    if (listener) process.removeListener(signal, listener);
    return ends;
  }

  Object.defineProperty(process, Symbol.for('heatline'), {
    value: { interrupt, saveThread: (goesOn, only) => threadId === (only ?? threadId) && save(goesOn) },
  });
  if (isMainThread) {
    new Worker(__filename, { env: {}, execArgv: [], workerData: { heatlineSeen: readSignal() } })
      .on('error', () => {}).unref();
    for (const signal of ['SIGINT', 'SIGTERM']) {
      listeners.set(signal, () => interrupt(signal) && process.kill(process.pid, signal));
      process.on(signal, listeners.get(signal));
    }
    const { terminate } = Worker.prototype;
    Worker.prototype.terminate = function (...options) {
      saveWorkers(false, this.threadId);
      return terminate.apply(this, options);
    };
  }
  process.on('exit', () => saveAll(false));
  session.connect();
  if (process.env.HEATLINE_MEMORY) {
    session.on('Debugger.scriptParsed', ({ params }) => params.url && urls.set(params.scriptId, params.url));
    session.post('Debugger.enable');
    session.post('Debugger.setSkipAllPauses', { skip: true });
  }
  session.post(`${SAMPLER.domain}.enable`);
  begin();
}

if (workerData?.heatlineSeen !== undefined) watchForSignals(workerData.heatlineSeen);
else if (!(Symbol.for('heatline') in process)) profileThread();
