"""What `heatline-cli convert` writes, as Heatline and callgrind_annotate read it."""
import re
import shutil
import subprocess
import unittest

from cli_test import SEEDS, TOP, CliTest

EXAMPLE = sorted((TOP / "data/example").glob("crew.out-*"))
GATE = TOP / "tests/jikes/fixtures"
SAMPLES = """\
a 1 1.000000: 10 cycles:
\t14 mix+0x4 (inlined)
\t14 f+0x4 (/a)
\t20 main+0x1 (/a)

a 1 1.002000: 200 cycles:
\t10 f+0x0 (/a)
\t18 f+0x8 (/a)
\t18 f+0x8 (/a)
\t20 main+0x1 (/a)

b;c 2 1.004000: 3000 cycles:
\t30 g;h+0x0 (/a)
\t24 main+0x5 (/a)

"""


class Converting(CliTest):
    def convert(self, name, *arguments):
        self.run_cli("convert", "-o", name, *arguments)
        return (self.directory / name).read_text()

    def costs(self, *arguments):
        return {row["name"]: (row["self"], row["inclusive"])
                for row in self.ask("functions", *arguments)["functions"]}


class Callgrind(Converting):
    def test_every_report_is_the_same(self):
        self.convert("copy", *EXAMPLE)
        for report in ["info", "functions", "calls", "lines", "branches", "heat"]:
            with self.subTest(report):
                copy, original = self.ask(report, "copy"), self.ask(report, *EXAMPLE)
                for key in ["threads", "totals", "parts", "command", "functions", "calls", "lines",
                            "branches", "buckets", "warnings"]:
                    self.assertCountEqual(map(str, listed(copy.get(key))),
                                          map(str, listed(original.get(key))))

    def test_a_copy_of_a_copy_is_as_long(self):
        first = self.convert("first", SEEDS / "callgrind/parts.out")
        self.assertEqual(len(self.convert("second", "first")), len(first))

    def test_headers(self):
        text = self.convert("copy", SEEDS / "callgrind/parts.out")
        for line in ["pid: 7", "cmd: ./loop 3", "part: 2", "thread: 3", "event: Dr : Reads",
                     "desc: Timerange: Basic block 90 - 200", "jcnd=2/7 -8 -1"]:
            self.assertIn(line, text.splitlines())
        self.assertEqual(self.ask("functions", "--event", "Both", "copy")["total"], 247)

    def test_filters(self):
        for options in [["--thread", "thread 3"], ["--part", "1", "--part", "4"]]:
            self.convert("copy", *options, *EXAMPLE)
            self.assertEqual(self.ask("functions", "copy"),
                             self.ask("functions", *options, *EXAMPLE))

    def test_flat(self):
        text = self.convert("copy", "--flat", "--command", "run ü", SEEDS / "callgrind/parts.out")
        info = self.ask("info", "copy")
        self.assertEqual((info["parts"], info["command"]), (1, "run ü"))
        self.assertNotIn("calls=0", text)
        self.assertNotIn("Timerange", text)

    def test_files_that_differ_in_invalid_bytes_alone_keep_their_lines(self):
        (self.directory / "latin").write_bytes(
            b"events: Ir\nfl=a.c\nfn=f\nfi=caf\xe9.h\n1 10\nfi=caf\xe8.h\n1 5\n2 3\n"
            b"fi=caf\xef\xbf\xbd.h\n3 1\n")
        self.convert("copy", "--flat", "latin")
        for name in ("latin", "copy"):
            rows = self.ask("lines", name)["lines"]
            self.assertEqual([(row["line"], row["self"]) for row in rows],
                             [(1, 15), (2, 3), (3, 1)])

    def test_samples(self):
        text = self.convert("copy", self.write("samples", SAMPLES))
        self.assertIn("desc: Thread: b;c (2)", text.splitlines())
        self.assertEqual([thread["total"] for thread in self.ask("info", "copy")["threads"]],
                         [3000, 210])
        self.assertEqual(self.costs("copy"),
                         {"main": (0, 3210), "f": (210, 210), "g;h": (3000, 3000)})

    def test_calls_that_count_samples_are_still_known_for_that(self):
        self.convert("copy", self.write("samples", SAMPLES))
        self.assertNotIn("Calls", self.run_cli("functions", "copy"))
        self.assertEqual(self.convert("again", "copy").count("counts are of samples"), 2)

    def test_the_main_event_and_its_unit_are_kept(self):
        source = SEEDS / "pprof/labels.pb"
        self.run_cli("convert", "-o", "copy", source)
        self.assertEqual(self.ask("functions", "copy")["event"],
                         self.ask("functions", source)["event"])
        self.assertEqual(self.run_cli("functions", "copy").splitlines()[0].split("100")[-1],
                         self.run_cli("functions", source).splitlines()[0].split("100")[-1])

    def test_time_range(self):
        self.convert("copy", "--from", "1", "--to", "4", self.write("samples", SAMPLES))
        self.assertEqual(self.costs("copy"), {"main": (0, 200), "f": (200, 200)})
        self.convert("none", "--from", "900", "samples")
        self.assertEqual(self.ask("info", "none")["totals"], {"cycles": 0, "samples": 0})

    def test_branches_keep_their_direction_without_classes(self):
        self.convert("copy", GATE / "gate.dc", GATE / "gate.ec")
        self.assertEqual(self.ask("info", "copy")["events"], ["Branches", "CallSamples"])
        self.assertCountEqual([(row["address"], row["taken"], row["executed"], row["backward"])
                               for row in self.ask("branches", "copy")["branches"]
                               if row["kind"] == "conditional"],
                              [(16, 2, 3, True), (13, 1, 11, False), (44, 1, 1, False),
                               (51, 0, 0, False)])

    @unittest.skipUnless(shutil.which("callgrind_annotate"), "Valgrind is not installed")
    def test_callgrind_annotate(self):
        for files in [EXAMPLE, [SEEDS / "kuroko/caught.trace"], [GATE / "gate.ec"],
                      [SEEDS / "symbian/tiny.dat"], [self.write("samples", SAMPLES)]]:
            with self.subTest(files[0].name):
                self.convert("flat", "--flat", *files)
                run = subprocess.run(["callgrind_annotate", "--threshold=100", "--auto=no", "flat"],
                                     cwd=self.directory, capture_output=True, text=True, check=True)
                self.assertEqual(run.stderr, "")
                rows = re.findall(r"^ *([\d,]+) ", run.stdout.split("file:function")[1], re.M)
                self.assertEqual(sum(int(row.replace(",", "")) for row in rows),
                                 self.ask("functions", *files)["total"])

    def test_an_input_is_never_overwritten(self):
        self.write("samples", SAMPLES)
        self.refusal("convert", "-o", "./samples", "samples")
        self.assertEqual((self.directory / "samples").read_text(), SAMPLES)


def listed(value):
    return value if isinstance(value, list) else [value]


class EdgeCounts(Converting):
    def test_runs_are_merged(self):
        header = "M 5 < p.Loader%s, Lp/C;, f, (I)V >\n"
        self.write("a", header % "{urls=[a, b]}"
                   + "\t9\tswitch < 1, 0, 2 >\n\t4\tbackbranch < 1, 2 >\n"
                   + "M 2 {Lp/C; g ()V}\n\t0\tforwbranch < 0, 0 >\n")
        self.write("b", header % "@1f" + "\t4\tbackbranch < 0, 1 >\n\t9\tswitch < 10, 0, 20 >\n")
        self.assertEqual(self.convert("sum.ec", "a", "b", GATE / "gate.dc"),
                         header % "" + "\t4\tbackbranch < 1, 3 > 25.00000% taken\n"
                         "\t9\tswitch     < 11, 0, 22 >\n"
                         "M 2 {Lp/C; g ()V}\n\t0\tforwbranch < 0, 0 > Never Executed\n")

    def test_counts_fit_a_java_int(self):
        self.write("a", "M 4 {LC; f ()V}\n\t1\tforwbranch < 6000000000, 1 >\n"
                        "\t2\tswitch < 0, 300 >\n")
        messages = self.finish(self.start("convert", "-o", "small.ec", "a"))[1]
        self.assertIn("scaled", messages)
        self.assertEqual(re.findall("< (.*) >", (self.directory / "small.ec").read_text()),
                         ["2000000000, 1", "0, 100"])

    def test_other_profiles_are_refused(self):
        for files in [EXAMPLE, [GATE / "gate.dc"]]:
            self.assertIn("edge counts", self.refusal("convert", "-o", "no.ec", *files))
        self.assertFalse((self.directory / "no.ec").exists())


class Folded(Converting):
    def test_stacks(self):
        self.assertCountEqual(self.convert("s.folded", self.write("samples", SAMPLES)).splitlines(),
                              ["main;f;mix 1", "main;f;f;f 1", "main;g:h 1"])
        event = self.ask("info", "samples")["events"][0]
        self.assertCountEqual(self.convert("s.folded", "--event", event, "samples").splitlines(),
                              ["main;f;mix 10", "main;f;f;f 200", "main;g:h 3000"])
        self.assertEqual(self.convert("s.folded", "--event", "samples", "--thread", "b;c (2)",
                                      "samples"), "main;g:h 1\n")

    def test_inlined_frames_go_only_when_asked(self):
        self.write("samples", SAMPLES)
        self.assertCountEqual(self.convert("s.folded", "--show-inlined", "none",
                                           "samples").splitlines(),
                              ["main;f 1", "main;f;f;f 1", "main;g:h 1"])
        self.assertIn(".folded", self.finish(self.start("convert", "-o", "s.out", "--show-inlined",
                                                        "all", "samples"), 2)[1])

    def test_sums_are_refused(self):
        self.assertIn("stacks", self.refusal("convert", "-o", "no.folded", *EXAMPLE))
