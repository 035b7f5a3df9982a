"""heatline-cli record, with the real profilers."""
import os
import signal
import subprocess
import time

from cli_test import CliTest

PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
volatile unsigned sink;
__attribute__((noinline)) void spin(unsigned n) { while (n--) sink += n; }
__attribute__((noinline)) void in_child(void) { spin(1000); sink++; }
int main(int argc, char **argv) {
    spin(argc > 1 && !strcmp(argv[1], "long") ? 400000000 : 100000);
    for (int i = 1; i < argc; i++) printf("[%s]\n", argv[i]);
    fflush(stdout);
    if (argc < 2) return 0;
    if (!strcmp(argv[1], "crash")) abort();
    if (!strcmp(argv[1], "fork") && fork() == 0) { in_child(); return 0; }
    if (!strcmp(argv[1], "leave")) {
        if (fork() != 0) return 0;
        usleep(300000);
        in_child();
        while (argc > 2 && access(argv[2], F_OK) && !access("p", F_OK)) usleep(9999);
    }
    while (!strcmp(argv[1], "forever")) spin(1000);
    wait(NULL);
    return !strcmp(argv[1], "fail") ? 7 : 0;
}
"""


class Record(CliTest):
    def setUp(self):
        super().setUp()
        self.build("-g")

    def build(self, *flags):
        subprocess.run(["cc", "-O2", *flags, self.write("p.c", PROGRAM), "-o",
                        self.directory / "p"], check=True)

    def record(self, *arguments, options=(), status=0, **more):
        return self.finish(self.start("record", *options, "-o", "out", "--", "./p", *arguments,
                                      **more), status)

    def calls_of(self, name):
        rows = self.ask("functions", "out", "--merge-contexts")["functions"]
        return sum(row["called"] for row in rows if row["name"] == name)

    def assert_files(self, *names):
        self.assertCountEqual(os.listdir(self.directory), ["p", "p.c", *names])

    def test_a_recording_fills_every_view(self):
        self.record(options=["--cache", "--branches"])
        self.assertEqual(self.calls_of("spin"), 1)
        self.assertTrue(self.ask("branches", "out", "--function", "spin")["branches"])
        self.assertIn("D1mr", self.run_cli("info", "out"))
        self.assertIn("Bcm", self.run_cli("info", "out"))
        self.assert_files("out", "out.files")

    def test_arguments_pass_through_no_shell(self):
        words = ["$(touch x)", "a b", "*", "", "--json", "%p;"]
        self.assertEqual(self.record(*words)[0].splitlines(), [f"[{word}]" for word in words])
        self.assert_files("out", "out.files")

    def test_a_forked_child_counts_once(self):
        self.record("fork")
        self.assertEqual(self.calls_of("in_child"), 1)
        spin = next(row for row in self.ask("functions", "out")["functions"]
                    if row["name"] == "spin")
        self.record()
        alone = next(row for row in self.ask("functions", "out")["functions"]
                     if row["name"] == "spin")
        self.assertAlmostEqual(spin["self"] / alone["self"], 1.01, 3)

    def test_a_child_that_outlives_the_program_counts(self):
        for until in ([], ["out"]):
            self.record("leave", *until)
            self.assertEqual(self.calls_of("in_child"), 1)
            (self.directory / "out").unlink()

    def test_a_failure_or_a_crash_is_told_and_kept(self):
        self.assertIn("status 7", self.record("fail", status=7)[1])
        self.assertIn("crashed", self.record("crash", status=128 + signal.SIGABRT)[1])
        self.assertEqual(self.calls_of("abort"), 1)

    def test_stopping_keeps_the_recording(self):
        self.write("out", "older")
        child = self.start("record", "-o", "out", "--", "./p", "forever")
        child.stdout.readline()
        time.sleep(0.2)
        self.assertEqual((self.directory / "out").read_text(), "older")
        child.terminate()
        self.finish(child, 128 + signal.SIGTERM)
        self.assertGreater(self.calls_of("spin"), 1)

    def test_without_debug_information(self):
        self.build()
        self.assertIn("-g", self.record()[1])

    def test_what_cannot_start_leaves_the_old_file(self):
        self.write("out", "older")
        self.assertIn("Install the package valgrind",
                      self.record(status=1, env={**os.environ, "PATH": "/none"})[1])
        self.assertIn("no program ./q", self.refusal("record", "-o", "out", "--", "./q"))
        self.assertIn("input", self.refusal("record", "-o", "p", "--", "./p"))
        self.assertEqual((self.directory / "out").read_text(), "older")
        self.assert_files("out")

    def test_perf(self):
        if subprocess.run(["perf", "record", "-N", "-o", "/dev/null", "true"],
                          capture_output=True).returncode != 0:
            self.skipTest("perf may not record here")
        self.record("long", options=["--with", "perf", "--waits"],
                    env={**os.environ, "HOME": str(self.directory)})
        calls = self.ask("calls", "out", "--function", "spin")["calls"]
        self.assertIn(("main", "spin"), [(call["caller"], call["callee"]) for call in calls])
        self.assertEqual((self.directory / "out").stat().st_mode & 0o077, 0)
