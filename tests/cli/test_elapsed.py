"""Elapsed time, and the findings on what delays the finish, from made-up runs."""
import json
import re
import subprocess

from cli_test import CliTest
from perf_file import CONTEXT_SWITCHES, CPU_CLOCK, PerfFile

MS = 1000000


class TimedTest(CliTest):
    def costs(self, *arguments):
        report = self.ask("functions", "--event", "elapsed", *arguments)
        return {row["name"]: row["self"] for row in report["functions"] if row["self"]}

    def findings(self, *arguments):
        """By kind. The program is built without optimisation only so that it keeps its calls."""
        rows = self.ask("findings", *arguments)["findings"]
        return {row["kind"]: row for row in rows if row["kind"] != "unoptimized-build"}


class Spans(TimedTest):
    def trace(self, *spans, name="trace.json"):
        """A span is a name, a process, a thread, and its start and length in milliseconds."""
        return self.write(name, json.dumps({"traceEvents": [
            dict(name=name, ph="X", pid=pid, tid=tid, ts=start * 1000, dur=length * 1000)
            for name, pid, tid, start, length in spans]}))

    def fork(self, **options):
        return self.trace(("load", 1, 1, 0, 120), ("main", 1, 1, 0, 120),
                          *(("solve", 1, tid, 120, 80) for tid in range(1, 9)), **options)

    def test_threads_share_each_moment(self):
        path = self.trace(("a", 1, 1, 0, 90), ("b", 1, 2, 30, 90), ("c", 1, 3, 60, 30))
        self.assertEqual(self.costs(path), {"a": 55 * MS, "b": 55 * MS, "c": 10 * MS})
        self.assertEqual(self.costs("--from", "20", "--to", "40", path),
                         {"a": 15 * MS, "b": 5 * MS})
        self.assertEqual(self.costs("--drop", "a", path), {"b": 55 * MS, "c": 10 * MS})

    def test_it_is_derived_and_in_every_view(self):
        path = self.fork()
        self.assertEqual(self.ask("info", path)["derived_events"], ["elapsed"])
        self.assertIn("Elapsed time", self.run_cli("functions", "--event", "elapsed", path))
        heat = self.ask("heat", "--event", "elapsed", path)
        self.assertEqual({row["name"]: row["total"] for row in heat["buckets"] if row["total"]},
                         {"load": 120 * MS, "solve": 80 * MS})
        self.assertEqual(self.ask("tree", "--event", "elapsed", path)["total"], 200 * MS)
        self.run_cli("convert", "--event", "elapsed", "-o", "out.folded", path)
        lines = (self.directory / "out.folded").read_text().splitlines()
        self.assertEqual(sum(int(line.split()[-1]) for line in lines), 200 * MS)
        self.run_cli("convert", "-o", "out.callgrind", path)
        self.assertNotIn("event: elapsed", (self.directory / "out.callgrind").read_text())

    def test_the_timeline_counts_the_threads_that_run(self):
        self.run_cli("export", "timeline", "-o", "a.svg", self.fork())
        picture = (self.directory / "a.svg").read_text()
        self.assertLessEqual({"1.0", "8.0"}, set(re.findall(r"Threads running: ([\d.]+)", picture)))

    def test_two_recordings_do_not_run_at_once(self):
        self.assertEqual(self.costs(self.fork(name="a.json"), self.fork(name="b.json")),
                         {"load": 240 * MS, "solve": 160 * MS})

    def test_the_serial_phase_is_one_finding(self):
        found = self.findings(self.fork())
        phase = found["serial-phase"]
        self.assertEqual((phase["function"], phase["cost"], phase["chain"], phase["absorbed_by"]),
                         ("load", 120 * MS, ["main", "load"], None))
        self.assertAlmostEqual(phase["gain"], 0.6 * 7 / 8)
        self.assertNotIn("thread-imbalance", found)

    def test_gos_collector_is_no_partner(self):
        def findings(other):
            return self.findings(self.trace(
                ("runtime.goexit", 1, 1, 0, 400), ("main.load", 1, 1, 0, 400),
                ("runtime.goexit", 1, 2, 250, 450), (other, 1, 2, 250, 100),
                ("main.load", 1, 2, 400, 300)))

        self.assertIn("serial-phase", findings("main.solve"))
        self.assertNotIn("serial-phase", findings("runtime.gcBgMarkWorker"))

    def test_a_straggler_is_an_imbalance(self):
        found = self.findings(self.trace(*(("solve", 1, tid, 0, 400 if tid == 2 else 100)
                                           for tid in range(1, 5))))
        self.assertAlmostEqual(found["thread-imbalance"]["gain"], 1 - 175 / 400)
        self.assertEqual(found["serial-phase"]["absorbed_by"], "thread-imbalance")

    def test_unlike_work_is_not_compared(self):
        for name, spans in {
            "programs": [("cat", 1, 1, 0, 900), ("sort", 2, 2, 0, 200), ("zip", 3, 3, 0, 100)],
            "in turn": [("cc", 1, 1, 0, 900), ("cc", 1, 2, 901, 200), ("cc", 1, 3, 1102, 100)],
            "brief": [("load", 1, 1, 0, 900),
                      *(("job", 1, i, 900 + 2 * i, 1) for i in range(2, 200))],
        }.items():
            with self.subTest(name):
                self.assertEqual(set(self.findings(self.trace(*spans))) - {"hot-function"}, set())


PROGRAM = """void pthread_mutex_lock (void), pthread_join (void), usleep (void);
void guarded (void) { }
void worker (void) { pthread_mutex_lock (); }
void nap (void) { usleep (); }
int main (void) { pthread_join (); }
"""
LIBRARY = """void pthread_mutex_lock (void) { }
void pthread_join (void) { }
void usleep (void) { }
"""
BASE = 0x550000000000


class Switches(TimedTest):
    def setUp(self):
        super().setUp()
        self.write("program.c", PROGRAM)
        self.write("library.c", '#line 1 "/usr/include/library.h"\n' + LIBRARY)
        subprocess.run(["gcc", "-g", "-w", "-fPIE", "-pie", "program.c", "library.c", "-o",
                        "program"],
                       cwd=self.directory, check=True)
        symbols = subprocess.check_output(["nm", self.directory / "program"], text=True)
        self.at = {name: BASE + int(address, 16) + 4
                   for address, name in re.findall(r"(\w+) T (\w+)", symbols)}

    def record(self, *threads, switches=True):
        """A thread is a list of steps: a state, its milliseconds, and its stack from the top."""
        recording = PerfFile(events=(CPU_CLOCK, CONTEXT_SWITCHES))
        recording.map(BASE, 0x10000, self.directory / "program")
        for tid, steps in enumerate(threads, 1):
            recording.name(tid, f"thread {tid}")
            now = MS
            for state, length, *names in [*steps,
                                          ("blocked" if steps[-1][0] == "running" else "running",
                                           0)]:
                stack = [self.at[name] for name in names]
                if state == "blocked" and stack:
                    recording.sample(stack, now - 1, tid=tid, event=1)
                if switches:
                    recording.switch(tid, now, state)
                for tick in range(length if state == "running" and stack else 0):
                    recording.sample(stack, now + tick * MS, MS, tid)
                now += length * MS
        return self.write("run", recording.as_file())

    def test_waits_count_only_while_nothing_runs(self):
        path = self.record(
            [("running", 10, "main"), ("blocked", 290, "pthread_join", "main")],
            [("running", 20, "nap"), ("preempted", 30), ("running", 10, "nap"),
             ("blocked", 240, "usleep", "nap")])
        self.assertEqual(self.costs(path),
                         {"main": 5 * MS, "nap": 55 * MS, "pthread_join": 120 * MS,
                          "usleep": 120 * MS})
        waiting = self.findings(path)["mostly-waiting"]
        self.assertEqual((waiting["function"], waiting["line"], waiting["cost"]),
                         ("nap", 4, 240 * MS))
        self.assertEqual(list(self.findings(path))[:2], ["few-samples", "mostly-waiting"])
        self.assertIn("sleeps", waiting["message"])
        rows = self.ask("findings", "--event", "elapsed", path)["findings"]
        self.assertEqual({row["absorbed_by"] for row in rows if row["callee"]}, {"mostly-waiting"})

    def test_a_pause_without_switches(self):
        path = self.record([("running", 60, "main"), ("blocked", 400), ("running", 61, "nap")],
                           switches=False)
        self.assertEqual(self.costs(path), {"main": 60 * MS, "nap": 60 * MS + 1})
        self.assertIn("while sampled", self.run_cli("functions", "--event", "elapsed", path))
        self.assertIn("Nothing was sampled in 76.9",
                      self.findings(path)["mostly-waiting"]["message"])

    def test_threads_that_share_one_core_gain_nothing_from_a_serial_phase(self):
        alone, absent = ("running", 200, "main"), ("blocked", 200)
        work, wait = ("running", 1, "guarded", "worker"), ("preempted", 1)
        turns = self.findings(self.record([alone, *[work, wait] * 150],
                                          [absent, *[wait, work] * 150]))["serial-phase"]
        both = self.findings(self.record([alone, *[work] * 300],
                                         [absent, *[work] * 300]))["serial-phase"]
        self.assertFalse(turns["gain"])
        self.assertAlmostEqual(both["gain"], 0.2, places=2)

    def test_the_lock_and_its_holder(self):
        hold = ("running", 50, "guarded", "worker")
        wait = ("blocked", 50, "pthread_mutex_lock", "worker")
        late = [("running", 1), (wait[0], 49, *wait[2:]), hold]
        found = self.findings(self.record([hold, wait] * 3, late + [wait, hold] * 2))
        lock = found["lock-contention"]
        self.assertEqual((lock["line"], lock["meanwhile"], lock["cost"]), (3, "guarded", 299 * MS))
        self.assertAlmostEqual(lock["gain"], 0.5, places=2)
        self.assertEqual(found["thread-waiting"]["absorbed_by"], "lock-contention")

    def test_a_holder_without_a_cpu_is_no_contention(self):
        work = [("running", 20, "guarded"), ("preempted", 180), ("running", 20, "guarded")]
        wait = [("running", 1), ("blocked", 219, "pthread_mutex_lock", "worker")]
        found = self.findings(self.record(wait, work, work, work))
        self.assertEqual(found["lock-contention"]["absorbed_by"], "cpu-wait")

    def test_a_join_is_no_contention(self):
        found = self.findings(self.record([("running", 1, "main"),
                                           ("blocked", 199, "pthread_join", "main")],
                                          [("running", 200, "guarded")]))
        self.assertEqual(set(found), {"hot-function", "hot-line"})

    def test_waiting_for_a_cpu(self):
        run, queue = ("running", 60, "guarded"), ("preempted", 60)
        for threads, advice in [([[run, queue] * 2], "Other programs"),
                                ([[run, queue] * 2, [queue, run] * 2], "more CPUs")]:
            with self.subTest(advice):
                wait = self.findings(self.record(*threads))["cpu-wait"]
                self.assertAlmostEqual(wait["gain"], 0.5)
                self.assertIn(advice, wait["advice"])
