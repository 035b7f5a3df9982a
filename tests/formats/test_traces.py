"""Traces, V8 profiles and speedscope files as real producers write them."""
import json
from pathlib import Path

from cli_test import CliTest

US = 1000


def span(name, start, length, **rest):
    return {"ph": "X", "name": name, "ts": start, "dur": length, "pid": 1, "tid": 2, **rest}


def mark(phase, name, time, **rest):
    return {"ph": phase, "name": name, "ts": time, "pid": 1, "tid": 2, "cat": "app", **rest}


def node(number, name, line=0, column=0, url="/gone/a.js", ticks=(), **rest):
    return {"id": number,
            "positionTicks": [{"line": at, "ticks": n} for at, n in dict(ticks).items()],
            "callFrame": {"functionName": name, "url": url, "lineNumber": line,
                          "columnNumber": column}, **rest}


def profile(nodes, samples, start=0):
    return {"nodes": nodes, "samples": samples, "timeDeltas": [0] + [1000] * (len(samples) - 1),
            "startTime": start, "endTime": start + 1000 * len(samples)}


def chunks(number, start, data):
    return [mark("P", "Profile", start, id=number, args={"data": {"startTime": start}}),
            mark("P", "ProfileChunk", start + 1, id=number, args={"data": data})]


class JsonTest(CliTest):
    def put(self, value, name="run"):
        return self.write(name, value if isinstance(value, (str, bytes)) else json.dumps(value))

    def costs(self, value, *options):
        return {row["name"]: (row["self"] / US, row["inclusive"] / US)
                for row in self.ask("functions", *options, self.put(value))["functions"]}

    def lines(self, value, *options):
        return {row["line"] or 0: row["self"]
                for row in self.ask("lines", "--event=samples", *options, self.put(value))["lines"]}

    def warnings(self, value):
        return self.finish(self.start("functions", self.put(value)))[1]


class Spans(JsonTest):
    def test_neighbours_that_overlap_and_their_parent_keep_their_lengths(self):
        self.assertEqual(
            self.costs([span("step", 0, 1000), span("a", 100, 10), span("b", 108, 800)]),
            {"step": (190, 1000), "a": (10, 10), "b": (800, 800)})

    def test_a_child_may_outlast_its_parent_by_rounding(self):
        self.assertEqual(self.costs([span("outer", 0, 1000), span("inner", 101, 900)]),
                         {"outer": (100, 1000), "inner": (900, 900)})

    def test_bookkeeping_is_no_work(self):
        self.assertEqual(self.costs([span("work", 1, 5, cat="Trace"),
                                     span("PyTorch Profiler (0)", 0, 9, cat="Trace", pid="Spans"),
                                     span("action", 1, 5, cat="critical path component", tid=0)]),
                         {"work": (5, 5)})

    def test_clang_details_are_functions(self):
        self.assertEqual(
            self.costs([mark("b", "Source", 1, cat="Source", id=0, args={"detail": "a.h"}),
                        mark("e", "Source", 4, cat="Source", id=0),
                        span("Source", 5, 2, args={"detail": "b.h"}), span("Frontend", 0, 9)]),
            {"Frontend": (4, 9), "Source a.h": (3, 3), "Source b.h": (2, 2)})

    def test_async_spans_nest_by_id_and_are_an_event_apart(self):
        events = [mark("b", "fetch", 0, id=1), mark("b", "fetch", 2, id=2),
                  mark("b", "dns", 3, id=1),
                  mark("e", "dns", 4, id=1), mark("e", "fetch", 10, id=1, tid=3),
                  mark("e", "fetch", 7, id=2), mark("S", "old", 1, id2={"global": 1}),
                  mark("F", "old", 3, id2={"global": 1}, pid=8)]
        expected = {"fetch": (14, 15), "dns": (1, 1), "old": (2, 2)}
        self.assertEqual(self.costs(events), expected)
        events.append(span("task", 0, 3))
        self.assertEqual(self.costs(events), {"task": (3, 3)})
        self.assertEqual(self.costs(events, "--event=async_time"), expected)

    def test_what_is_not_understood_is_told(self):
        self.assertRegex(self.warnings([span("a", 0, 1), span("b", 1, 5, ph="Z"),
                                        mark("i", "c", 2)]),
                         r"^[^\n]*1 record of the kind .Z. [^\n]*\n$")

    def test_a_file_without_costs_is_an_error_unless_another_has_some(self):
        for empty in ([mark("i", "instant", 1)], profile([node(1, "f")], []),
                      {"shared": {"frames": []}, "profiles": []}):
            self.assertRegex(self.refusal("info", self.put(empty)), "run: .* no .*samples")
        self.assertEqual(self.ask("functions", self.put([mark("i", "instant", 1)]),
                                  self.put([span("a", 0, 1)], "more"))["total"], US)

    def test_json_that_is_not_quite_valid_wherever_a_chunk_ends(self):
        rest = (r'"},{"ph":"X","ts":0,"dur":1,"args":{"a":-Infinity,"b":[NaN,nan,null]},'
                '"name":"C:\\work\\users\\\\\x01\\"NaN"},{"ph":"X","ts":1,"dur":2,"name":"b"}]')
        head = '[{"ph":"i","name":"'
        for length in (0, 3, *((1 << 20) - len(head) - rest.index(word) - 1
                               for word in ("Infinity", "NaN", "\\work", '\\"'))):
            self.assertEqual(self.costs(head + "x" * length + rest),
                             {'C:\\work\\users\\\x01"NaN': (1, 1), "b": (2, 2)})


class Samples(JsonTest):
    def test_the_spans_of_py_spy_are_frames_with_places(self):
        steps = [("B", "lib.py", 9, 0), ("B", "job.py", 4, 1), ("E", "job.py", 4, 3),
                 ("B", "job.py", 5, 3), ("E", "job.py", 5, 7), ("E", "lib.py", 9, 7)]
        self.put([mark(phase, "run", time, cat="py-spy", args={"filename": file, "line": line})
                  for phase, file, line, time in steps])
        self.assertEqual({row["file"]: (row["self"], row["inclusive"], row["called"])
                          for row in self.ask("functions", "run")["functions"]},
                         {"job.py": (6 * US, 6 * US, 0), "lib.py": (US, 7 * US, 0)})
        self.assertEqual({row["line"]: row["self"] / US
                          for row in self.ask("lines", "run")["lines"]}, {9: 1, 4: 2, 5: 4})

    def test_a_chunk_gives_each_sample_its_line(self):
        data = {"cpuProfile": {"nodes": [node(1, "f")], "samples": [1, 1, 1]},
                "timeDeltas": [1, 1, 1], "lines": [5, 2, 5]}
        self.assertEqual(self.lines(chunks(1, 0, data)), {5: 2, 2: 1})

    def test_only_profilers_at_one_time_see_the_same_work(self):
        data = {"cpuProfile": {"nodes": [node(1, "f")], "samples": [1, 1]}, "timeDeltas": [0, 50]}
        self.assertEqual(self.costs(chunks(1, 0, data) + chunks(2, 3, data) + chunks(3, 900, data)),
                         {"f": (100, 100)})

    def test_a_profile_on_its_own_clock(self):
        whole = profile([node(1, "f"), node(2, "g")], [1, 1, 2], start=9e10)
        self.assertEqual(self.costs(chunks(1, 5,
                                           {"cpuProfile": whole,
                                            "timeDeltas": whole["timeDeltas"]})),
                         {"f": (2000, 2000), "g": (1000, 1000)})

    def test_hermes_frames_are_lines_of_one_function(self):
        file = {"samples": [{"ts": i, "sf": frame} for i, frame in enumerate([1, 2, 2, 1])],
                "stackFrames": {str(i): {"name": f"f(http://host:81/a.js:{i + 20}:3)",
                                         "funcLine": "20",
                                         "funcColumn": "1"} for i in (1, 2)}}
        self.assertEqual(self.costs(file), {"f": (3, 3)})
        self.assertEqual(self.lines(file), {21: 2, 22: 2})

    def test_samples_without_a_time_are_told(self):
        self.assertIn("no time",
                      self.warnings({**profile([node(1, "f")], [1, 1]), "timeDeltas": [1]}))

    def test_workers_are_threads_on_one_clock(self):
        files = [self.put(profile([node(1, name)], [1] * n, start),
                          f"CPU.1.2.77.{number}.00{number}.cpuprofile")
                 for number, name, n, start in ((1, "shade", 2, 9000), (0, "compose", 9, 5000))]

        def threads(*options):
            return {row["name"]: row["total"] / US
                    for row in self.ask("info", *options, *files)["threads"]
                    if row["total"]}
        self.assertEqual(threads(), {"main": 9000, "worker 1": 2000})
        self.assertEqual(threads("--to=4"), {"main": 4000})

    def test_more_work_in_the_same_time_trips_the_gate(self):
        nodes = [node(1, "handle"), node(2, "(idle)", url="")]
        old, new = (self.put(profile(nodes, [1] * n + [2] * (1000 - n)), f"run-{n}")
                    for n in (100, 400))
        self.finish(self.start("diff", "--fail-above=10", "--base", old, new), 3)
        for option, verdict in ("--include-idle", "same"), ("--thread=(idle)", "fell"):
            self.assertEqual(self.ask("diff", option, "--base", old, new)["verdict"], verdict)

    def test_lines_of_inlined_callees_are_not_the_callers(self):
        script = self.write("a.js", "function near() {\n  return 1;\n}\nfunction run() {\n"
                                    "  const text = `}${'}'}`.replace(/[}]/, '');\n"
                                    "  // }\n  near();\n}\n"
                                    "function never() {\n  return 2;\n}\n")
        run = profile([node(1, "run", 3, 12, str(script), {2: 1, 5: 1, 6: 1, 7: 2, 10: 3})],
                      [1] * 8)
        self.assertEqual(self.lines(run), {0: 4, 2: 1, 5: 1, 7: 2})

    def test_an_inlined_callee_is_found_however_it_is_defined(self):
        for head in ("function mix(x) {", "const mix = (x) => {", "const mix = x => {",
                     "exports.mix = function (x) {", "class A { mix(x) {"):
            script = self.write("a.js", "function run() {\n  if (1) a.mix(2);\n}\n"
                                        f"{head}\n  if (x) {{\n    x++;\n  }}\n}}\n"
                                        "function never() {\n  if (1) {\n    f();\n  }\n}\n")
            run = profile([node(1, "run", 0, 12, str(script), {6: 3, 11: 1})], [1] * 4)
            self.assertEqual(self.lines(run), {0: 1, 6: 3}, head)

    def test_a_line_of_another_module_is_placed_only_if_it_has_one_owner(self):
        app = self.write("a.js", "function run() {\n  check();\n  lib.mix();\n}\n")
        lib = self.write("b.js", "function mix() {\n  one();\n\n\n  two();\n}\n")
        for ticks, expected in [({2: 4, 5: 2}, {("a.js", None): 4, ("b.js", 5): 2}),
                                ({2: 40, 3: 1}, {("a.js", None): 40, ("a.js", 3): 1}),
                                ({2: 4}, {("a.js", 2): 4})]:
            run = profile([node(1, "run", 0, 12, str(app), ticks),
                           node(2, "mix", 0, 12, str(lib), {2: 1}, parent=1)],
                          [1] * sum(ticks.values()) + [2])
            rows = self.ask("lines", "--event=samples", self.put(run))["lines"]
            self.assertEqual({(Path(row["file"]).name, row["line"]): row["self"] for row in rows},
                             {**expected, ("b.js", 2): 1})

    def test_without_the_script_a_callees_line_is_not_the_callers(self):
        run = profile([node(1, "run", 3, ticks={2: 1, 5: 1, 14: 2}),
                       node(2, "mix", 12, url="/gone/b.js", ticks={14: 1},
                            parent=1)], [1] * 4 + [2])
        self.assertEqual(self.lines(run, "--function=run"), {0: 3, 5: 1})


class Speedscope(JsonTest):
    def test_samples_without_a_clock_tell_no_elapsed_time(self):
        self.costs({"shared": self.FRAMES,
                    "profiles": [{"unit": "seconds", "samples": [[0], [1]], "weights": [1, 2]}]})
        self.assertIsNone(self.ask("diff", "--base", "run", "run")["elapsed_verdict"])

    def test_fractions_of_samples_are_kept(self):
        self.write("run", json.dumps({"shared": self.FRAMES, "profiles": [
            {"unit": "none", "samples": [[0]] * 10, "weights": [0.4] * 10},
            {"unit": "none", "samples": [[1]], "weights": [2]}]}))
        self.assertEqual(self.ask("info", "run")["totals"], {"microsamples": 6_000_000})

    def test_what_is_no_number_is_reported(self):
        for bad in (None, "many", True, [2]):
            marks = [("O", 0, 1), ("O", 1, bad), ("C", 1, 3), ("C", 0, 4)]
            for kind, profile in (
                    ("weights", {"samples": [[0], [1]], "weights": [3, bad]}),
                    ("events", {"events": [{"type": step, "frame": frame, "at": at}
                                           for step, frame, at in marks]})):
                self.write("run", json.dumps({"shared": self.FRAMES,
                                              "profiles": [{"unit": "nanoseconds", **profile}]}))
                info = self.ask("info", "run")
                self.assertEqual(info["totals"]["time"], 3)
                self.assertIn(kind, info["warnings"][0]["message"])

    def test_py_spys_processes_are_no_functions(self):
        frames = [{"name": 'process 7:"sh -c x"', "file": ""}, {"name": 'process "python a.py"'},
                  {"name": "process rows", "file": "a.py", "line": 3}]
        self.write("run", json.dumps({
            "exporter": "py-spy@0.4.2", "shared": {"frames": frames},
            "profiles": [{"name": f'Process {pid} Thread {pid} "MainThread"', "unit": "seconds",
                          "samples": [[0, 1, 2]], "weights": [1]} for pid in (8, 9)]}))
        self.assertEqual([row["name"] for row in self.ask("functions", "run")["functions"]],
                         ["process rows"])
        self.assertEqual([row["name"] for row in self.ask("info", "run")["threads"]],
                         ["MainThread (8)", "MainThread (9)"])

    FRAMES = {"frames": [{"name": "__init__", "file": "a.py", "line": line} for line in (2, 8)]}

    def test_first_lines_tell_namesakes_apart(self):
        events = [{"type": kind, "frame": frame, "at": at}
                  for kind, frame, at in (("O", 0, 0), ("C", 0, 3), ("O", 1, 3))]
        self.assertEqual(
            self.costs({"shared": self.FRAMES,
                        "profiles": [{"unit": "microseconds", "events": events, "endValue": 5}]}),
            {"__init__ (a.py:2)": (3, 3), "__init__ (a.py:8)": (2, 2)})

    def test_time_and_bytes_are_two_events_and_time_comes_first(self):
        file = {"shared": self.FRAMES,
                "profiles": [{"unit": "bytes", "samples": [[0]], "weights": [64]},
                             {"unit": "microseconds", "samples": [[0], [1]], "weights": [1, 2]}]}
        self.assertEqual(self.costs(file), {"__init__": (3, 3)})
        self.assertEqual(self.ask("info", "run")["totals"], {"bytes": 64, "time": 3 * US})
