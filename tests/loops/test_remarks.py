"""The compiler's remarks stand on hot lines and loops, and on no others."""
import gzip
import html
import os

from building import COUNTED, BuildingTest, line_of

CARRY = line_of(COUNTED, "int i = 1")


class Remarks(BuildingTest):
    def remarks(self, *arguments):
        loops = self.ask("loops", *arguments, "run")["loops"]
        return {loop["line"]: loop["remarks"] for loop in loops if loop["remarks"]}

    def test_the_reasons_of_real_compilers(self):
        for compiler, *options in (("gcc", "-fopt-info-all"),
                                   ("clang", "-Rpass=.", "-Rpass-missed=.", "-Rpass-analysis=.",
                                    "-fcolor-diagnostics")):
            with self.subTest(compiler=compiler):
                self.build(COUNTED, compiler, "-O3", *options)
                self.profile("3")
                remarks = self.remarks("--remarks", "build.log")
                self.assertRegex(remarks[CARRY][0], "not vectorized[:,] ")
                self.assertRegex(remarks[CARRY - 10][0], "^(loop vectorized|vectorized loop)")
                self.assertNotIn(line_of(COUNTED, "i < 99"), remarks)

    def test_a_recording_keeps_its_log(self):
        self.write("app.c", COUNTED)
        self.run_cli("record", "-o", "run", "--build",
                     "gcc -gdwarf-4 -O3 -fopt-info-vec-missed app.c -o app", "--", "./app", "3")
        self.assertIn("not vectorized", self.remarks()[CARRY][0])
        self.write("app.c", "\n" + COUNTED)
        self.assertIn("not vectorized", self.remarks()[CARRY][0])


class Logs(BuildingTest):
    def setUp(self):
        super().setUp()
        self.files = ["a/hot.c", "b/hot.c", "main.rs", "main.go"]
        profile = "events: Ir\n"
        for name in self.files:
            (self.directory / name).parent.mkdir(exist_ok=True)
            profile += f"fl={self.write(name, 'x' + chr(10) * 4)}\nfn={name}\n1 1\n2 1000\n"
        self.write("run", profile)

    def source(self, name, log):
        if log is not None:
            self.write("log", log)
        self.run_cli("export", "source", "--function", name, "--remarks", "log", "-o", "out.svg",
                     "run")
        return html.unescape((self.directory / "out.svg").read_text())

    def test_each_compiler(self):
        for name, log, text in (
                ("a/hot.c", "../a/hot.c:2:3: missed: not inlinable: _Z4stepi", "step(int)"),
                ("a/hot.c", "a/hot.c:2:3: remark: not hoisted [-Rpass-missed=licm]", "hoisted"),
                ("main.rs", "note: main.rs:2:9 inline (missed): too costly", "too costly"),
                ("main.go", "# app\n./main.go:2:6: moved to heap: x", "moved to heap")):
            windows = f"\ufeff{log}\n\n".replace("\n", "\r\n")
            for variant in log, windows, gzip.compress(log.encode()):
                self.assertIn(text, self.source(name, variant))

    def test_what_is_not_placed(self):
        for name, log in (("a/hot.c", "a/hot.c:1:3: missed: needle on a cold line"),
                          ("a/hot.c", "a/hot.c:2:3: warning: needle"),
                          ("a/hot.c", "hot.c:2:3: missed: needle in one of two files"),
                          ("main.go", "./main.go:2:6: undefined: needle")):
            self.assertNotIn("needle", self.source(name, log))

    def test_the_folder_tells_namesakes_apart(self):
        log = f"make: Entering directory '{self.directory}/b'\nhot.c:2:3: missed: needle\n"
        self.assertIn("needle", self.source("b/hot.c", log))
        self.assertNotIn("needle", self.source("a/hot.c", log))

    def test_an_edited_file_gets_none(self):
        self.assertIn("needle", self.source("main.go", "./main.go:2:6: moved to heap: needle"))
        later = (self.directory / "log").stat().st_mtime + 0.1
        os.utime(self.directory / "main.go", (later, later))
        self.assertNotIn("needle", self.source("main.go", None))
        self.assertIn("edited since", self.source("main.go", None))

    def test_text_stays_text(self):
        picture = self.source("main.go", b"./main.go:2:6: moved to heap: <b>&\x07\xff")
        self.assertIn("<b>&\\x07\ufffd", picture)
        self.assertNotIn("<b>", (self.directory / "out.svg").read_text())

    def test_useless_logs_are_named(self):
        self.assertIn("missing", self.refusal("loops", "--remarks", "missing", "run"))
        self.write("empty", "cc -c hot.c\n")
        self.assertIn("empty: it has no remarks",
                      self.finish(self.start("loops", "--remarks", "empty", "run"))[1])
