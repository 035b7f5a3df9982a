"""The formats of other languages' profilers, on files whose numbers are known."""
import codecs
import csv
import gzip
import json
import marshal
import pstats
import re
import subprocess
import sys

from binary_formats import make_jfr, make_pprof
from cli_test import SEEDS, CliTest

MS = 1000000


class FormatTest(CliTest):
    def put(self, value):
        return self.write("run", value if isinstance(value, (str, bytes)) else json.dumps(value))

    def costs(self, value, *options, keys=("self", "inclusive")):
        return {row["name"]: tuple(row[key] for key in keys)
                for row in self.ask("functions", *options, self.put(value))["functions"]}

    def threads(self, value, *options):
        return {row["name"]: row["total"]
                for row in self.ask("info", *options, self.put(value))["threads"]}

    def warnings(self, value):
        return self.finish(self.start("functions", self.put(value)))[1]

    def tool(self, *command):
        return subprocess.run(command, cwd=self.directory, check=True, text=True,
                              capture_output=True).stdout


class Pprof(FormatTest):
    def test_inlined_frames_units_and_labels(self):
        profile = make_pprof(([20, 10], 3, 8), ([10], 1, 0))
        self.assertEqual(self.costs(profile), {"inner": (3 * MS, 3 * MS), "work": (0, 3 * MS),
                                               "main": (MS, 4 * MS)})
        self.assertEqual(self.costs(profile, "--show-inlined=none")["work"], (3 * MS, 3 * MS))
        self.assertEqual(self.threads(profile), {"stage=one": 3 * MS, "unlabelled": MS})

    def test_negative_values_are_the_older_run(self):
        change = self.ask("diff", self.put(make_pprof(([10], 5, 0), ([10], -2, 9))))
        self.assertEqual((change["base_total"], change["total"]), (2 * MS, 5 * MS))

    def test_a_wrong_id_is_told(self):
        self.assertIn("does not define", self.warnings(make_pprof(([77], 1, 0))))


class Jfr(FormatTest):
    CHUNK = make_jfr(("jdk.ExecutionSample", [1, 1, 1]), ("jdk.ExecutionSample", [2, 2, 1]),
                     ("jdk.ThreadPark", [3, 9, 1, 1]),
                     ("jdk.ObjectAllocationInNewTLAB", [4, 1, 1, 16, 0]),
                     ("jdk.ObjectAllocationInNewTLAB", [5, 1, 1, 16, 100]))

    def test_names_events_and_chunks(self):
        self.assertEqual(self.costs(self.CHUNK * 2), {
            "shop.Till$Row.fee(Map$Entry, int[][])": (4, 4),
            "shop.Till$Row.main(String[])": (0, 4)})
        self.assertEqual(self.ask("info", "run")["totals"],
                         {"samples": 4, "waiting": 18 * MS, "allocated": 232})
        line, = self.ask("lines", "run")["lines"]
        self.assertEqual((line["file"], line["line"]), ("shop/Till.java", 40))
        self.assertEqual(self.threads(self.CHUNK), {"pool (11)": 1, "pool (12)": 1})

    def test_a_cut_chunk_leaves_the_others(self):
        cut = self.CHUNK + self.CHUNK[:100]
        self.assertEqual(sum(self.threads(cut).values()), 2)
        self.assertRegex(self.warnings(cut), r"cut or damaged at byte \d+")


def node(number, name, line=0, **rest):
    return {"id": number, **rest, "callFrame": {
        "functionName": name, "url": "file:///my%20app/a.js", "lineNumber": line,
        "columnNumber": 0}}


class V8(FormatTest):
    PROFILE = {
        "samples": [2, 3, 2, 4], "timeDeltas": [10, 30, -10, 30], "startTime": 100, "endTime": 165,
        "nodes": [node(1, "(root)", children=[2, 4]), node(3, "f", 8, parent=2), node(4, "(idle)"),
                  node(2, "f", 2, positionTicks=[{"line": 4, "ticks": 2},
                                                 {"line": 5, "ticks": 1}])]}

    def test_a_line_may_have_made_the_calls_without_one(self):
        self.costs(self.PROFILE)
        lines = self.ask("lines", "--with-calls", "run")["lines"]
        self.assertEqual({row["line"]: row["lower_bound"] for row in lines if row["line"]},
                         {4: True, 5: True})
        self.assertNotIn("0 samples", self.run_cli("calls", "run"))

    def test_samples_last_until_the_next_in_time(self):
        self.assertEqual(self.costs(self.PROFILE), {
            "f (a.js:3)": (30000, 50000), "f (a.js:9)": (20000, 20000), "(idle)": (5000, 5000)})
        self.assertEqual(self.threads(self.PROFILE), {"main": 50000, "(idle)": 5000})
        lines = self.ask("lines", "--function", "f (a.js:3)", "run")["lines"]
        self.assertEqual([(row["file"], row["line"], row["self"]) for row in lines],
                         [("/my app/a.js", 4, 20000), ("/my app/a.js", 5, 10000)])

    def test_a_cycle_and_an_undefined_node_are_told(self):
        messages = self.warnings({"nodes": [node(1, "a", parent=2), node(2, "b", parent=1)],
                                  "samples": [1, 9, 1], "timeDeltas": [1, 1, 1]})
        self.assertIn("their own callers", messages)
        self.assertIn("does not define", messages)


def event(phase, name, time, **rest):
    return {"ph": phase, "name": name, "ts": time, "pid": 1, "tid": 2, **rest}


class Trace(FormatTest):
    def spans(self, *events):
        return self.costs(list(events), keys=("self", "inclusive", "called"))

    def test_nesting(self):
        self.assertEqual(
            self.spans(event("X", "late", 0, dur=10), event("X", "later", 0, dur=10),
                       event("E", "", 10), event("B", "outer", 0), event("X", "cut", 8, dur="5"),
                       event("X", "empty", 1),
                       event("X", "Total x", 0, dur=99, args={"avg ms": 1})),
            {"outer": (0, 10000, 1), "later": (0, 10000, 1), "late": (10000, 10000, 1),
             "cut": (5000, 5000, 1), "empty": (0, 0, 1)})
        self.assertEqual([(row["caller"], row["count"]) for row in self.ask("calls", "run")["calls"]
                          if row["callee"] == "late"], [("later", 1)])

    def test_times_since_1970_keep_their_nanoseconds(self):
        self.put('[{"ph":"B","name":"f","ts":1700000000000000.001},'
                 '{"ph":"E","ts":1.7000000000000000056e15},')
        self.assertEqual(self.finish(self.start("functions", "--tsv", "run"))[1], "")
        self.assertEqual(self.ask("functions", "run")["total"], 5)

    def test_a_time_filter_cuts_a_span(self):
        self.assertEqual(self.costs([event("X", "f", 0, dur=5000)], "--from=1", "--to=3"),
                         {"f": (2 * MS, 2 * MS)})

    def test_unpaired_marks(self):
        events = [event("E", "a", 0), event("B", "a", 0), event("E", "b", 1), event("B", "c", 2),
                  event("X", "d", 3, dur=4)]
        self.assertEqual(self.spans(*events),
                         {"a": (0, 0, 1), "c": (1000, 5000, 1), "d": (4000, 4000, 1)})
        self.assertRegex(self.warnings(events), "(?s)never began.*1.*never end.*1")

    def test_chunks_of_samples(self):
        def chunk(time, **data):
            return event("P", "ProfileChunk", time, id="0x1", tid=9, args={"data": data})

        events = [chunk(9, cpuProfile={"samples": [2]}, timeDeltas=[4]),
                  event("P", "Profile", 1, id="0x1", args={"data": {"startTime": 0}}),
                  chunk(5, cpuProfile={"nodes": [node(2, "f")], "samples": [2]}, timeDeltas=[1]),
                  event("M", "thread_name", 0, args={"name": "main"}), event("X", "task", 0, dur=9)]
        self.assertEqual(self.threads(events), {"main": 4000})
        self.assertEqual(self.costs(events, "--event=time"), {"task": (9000, 9000)})

    def test_a_large_file_is_streamed_whole(self):
        events = [event("X", f"step {i % 7}" + "x" * (i % 3), i, dur=1) for i in range(60000)]
        self.assertEqual(self.ask("functions", self.put({"traceEvents": events}))["total"], 60 * MS)

    def test_deep_nesting_is_refused_by_name(self):
        deep = self.put('[{"ph":"X","args":' + "[" * 5000)
        self.assertIn("4,000 deep", self.refusal("functions", deep))

    def test_conversion_keeps_the_calls(self):
        self.put([event("X", "a", 0, dur=9), event("X", "b", 1, dur=2), event("X", "b", 4, dur=2)])
        self.run_cli("convert", "-o", "out", "run")
        call, = self.ask("calls", "out")["calls"]
        self.assertEqual((call["count"], call["inclusive"]), (2, 4000))


class Speedscope(FormatTest):
    def test_both_kinds(self):
        marks = [("O", 0, 1), ("O", 2, 2), ("C", 2, 3), ("C", 0, 4), ("O", 1, 9), ("C", 1, 10)]
        file = {
            "profiles": [
                {"samples": [[0, 1], [], [7]], "weights": [0.002, 0.001, 0.001], "name": "t",
                 "unit": "seconds"},
                {"events": [{"type": kind, "frame": frame, "at": at} for kind, frame, at in marks],
                 "name": "t", "unit": "milliseconds"}],
            "shared": {"frames": [{"name": "f", "file": "a.py", "line": 1},
                                  {"name": "f", "file": "a.py", "line": 2}, {"name": "[self]"}]}}
        self.assertEqual(self.costs(file), {"f": (6 * MS, 6 * MS), "[unknown]": (2 * MS, 2 * MS)})
        self.assertEqual(self.threads(file), {"t (1)": 4 * MS, "t (2)": 4 * MS})
        self.assertIn("does not define", self.warnings(file))


class Pstats(FormatTest):
    def test_agrees_with_python(self):
        self.write("walk.py", "def odd(n): return n and even(n - 1)\n"
                              "def even(n): return n and odd(n - 1)\n"
                              "for i in range(300): even(i)\n")
        self.tool(sys.executable, "-m", "cProfile", "-o", "walk.prof", "walk.py")
        stats = pstats.Stats(str(self.directory / "walk.prof")).stats
        for version in (0, 2, 4):
            ours = self.costs(marshal.dumps(stats, version), keys=("called", "self", "inclusive"))
            for (_, _, name), (_, calls, own, total, _) in stats.items():
                self.assertEqual(ours[name][0], calls)
                self.assertAlmostEqual(ours[name][1], own * 1e9, delta=1)
                self.assertAlmostEqual(ours[name][2], total * 1e9, delta=len(stats))

        lines = self.ask("lines", "--with-calls", "walk.prof")["lines"]
        self.assertEqual([(row["inclusive"], row["lower_bound"]) for row in lines
                          if row["line"] == 2], [(ours["even"][2], False)])
        self.assertNotIn("walk.py:", self.run_cli("findings", "walk.prof"))


class Coverage(FormatTest):
    def test_agrees_with_gcov(self):
        self.write("sum.c",
                   "int main (int n, char **v) {\nint sum = 0;\nfor (int i = 0; i < 9; i++)\n"
                   "if (i % 3)\nsum++;\nif (n > 5)\nsum--;\nreturn !sum;\n}\n")
        self.tool("gcc", "--coverage", "sum.c", "-o", "sum")
        self.tool("./sum")
        self.tool("gcov", "--json-format", "--branch-probabilities", "sum.gcda")
        theirs = re.findall(r"^ *(\d+)\*?: *(\d+):", self.tool("gcov", "-t", "sum.gcda"), re.M)
        self.assertEqual({row["line"]: row["self"]
                          for row in self.ask("lines", "sum.gcov.json.gz")["lines"]},
                         {int(line): int(count) for count, line in theirs})
        self.assertEqual({row["line"]: (row["executed"], row["taken"])
                          for row in self.ask("branches", "sum.gcov.json.gz")["branches"]},
                         {3: (10, 9), 4: (9, 3), 6: (1, 1)})
        self.run_cli("export", "source", "-o", "sum.tsv", "sum.gcov.json.gz")
        with open(self.directory / "sum.tsv") as rows:
            self.assertIn(("sum--;", "0"),
                          [(row["text"], row["self"])
                           for row in csv.DictReader(rows, delimiter="\t")])
        self.assertIn("gcov --json-format", self.refusal("info", "sum.gcda"))

    def test_lcov(self):
        record = ("SF:a.cc\nFNL:0,3,5\nFNA:0,2,a.cc:_Z1fii\nFN:7,g\nFNDA:1,g\nDA:1,1\nDA:4,6,hash\n"
                  "DA:6,1\nDA:8,0\nBRDA:4,0,x, y,4\nBRDA:4,0,z,2\nBRDA:4,1,0,6\nBRDA:4,e1,1,-\n"
                  "BRDA:8,0,0,1\nBRDA:8,0,1,-\nBRDA:8,0,2,3\nend_of_record\n")
        self.assertEqual(self.costs(record * 2, keys=("self", "called")),
                         {"f(int, int)": (12, 4), "[top level]": (4, 0), "g": (0, 2)})
        self.assertEqual([(row["kind"], row["executed"], row["taken"] or row["counts"])
                          for row in self.ask("branches", "run")["branches"]],
                         [("conditional", 12, 4), ("switch", 8, [2, 0, 6])])


class AllFormats(FormatTest):
    def test_a_text_file_as_users_save_it(self):
        for folder in ("v8", "speedscope", "trace", "gcov", "lcov"):
            for path in (SEEDS / folder).iterdir():
                text = path.read_bytes()
                for saved in (codecs.BOM_UTF8 + text, b"\r\n" + text.replace(b"\n", b"\r\n\r\n"),
                              gzip.compress(text), text.decode().encode("utf-16")):
                    self.assertEqual(self.costs(saved), self.costs(text), path)

    def test_known_files_are_named(self):
        for text, name in [(b"\x01\xc0\xc0\x10\x07", "JaCoCo"),
                           (b"gmon\x01\0\0\0", "gprof"),
                           ('{"snapshot":{"meta":{}}}', "heap snapshot"),
                           ("<?xml?><!-- Flame graph stack visualization -->", "picture")]:
            self.assertIn(name, self.refusal("info", self.put(text)))
        self.assertIn("not a known format",
                      self.refusal("info", self.put({"files": [], "nodes": []})))
