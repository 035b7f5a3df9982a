// Profiles each thread of each Node process of a run, and saves it however it ends.
'use strict';
const fs = require('fs');
const path = require('path');
const { Session } = require('inspector');
const { Worker, isMainThread, threadId, workerData } = require('worker_threads');

const folder = path.dirname(__dirname);
const HOOK = 'process[Symbol.for("heatline")]';
const WORKER_LIMIT_MS = 2000;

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

function profileThread() {
  const session = new Session();
  let sequence = 0;
  let name = null;

  function begin() {
    // As --cpu-prof names its files.
    const time = new Date().toISOString().replace(/[-:]/g, '').replace('T', '.').slice(0, 15);
    name = path.join(folder, `CPU.${time}.${process.pid}.${threadId}.${String(++sequence).padStart(3, '0')}`);
    try {
      fs.writeFileSync(`${name}.running`, 'node');
      session.post('Profiler.start');
    } catch { // The recording is over.
      name = null;
    }
  }

  function save(goesOn) {
    if (name === null) return;
    session.post('Profiler.stop', (_, reply) => {
      try {
        fs.writeFileSync(`${name}.running`, JSON.stringify(reply.profile));
        fs.renameSync(`${name}.running`, `${name}.cpuprofile`);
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
  session.post('Profiler.enable');
  begin();
}

if (workerData?.heatlineSeen !== undefined) watchForSignals(workerData.heatlineSeen);
else if (!(Symbol.for('heatline') in process)) profileThread();
