"""Building first, input and output, repeats, a time limit, and attaching."""
import os
import subprocess
import zipfile

from recording import RecordingTest

PROGRAM = r"""
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
volatile long sink;
__attribute__((noipa)) void step(void) { for (int i = 0; i < 9999; i++) sink += i; }
void leave(int signal) { _exit(signal); }
int main(int argc, char **argv) {
    int letter;
    for (int signal = 1; argc > 2 && signal < 32; signal++)
        sigaction(signal, &(struct sigaction){ leave }, 0);
    alarm(600);
    if (argc > 1) for (step(), puts("serving"), fflush(stdout);;) step();
    while ((letter = getchar()) != EOF) step(), putchar(letter ^ 32);
}
"""


class Plans(RecordingTest):
    def setUp(self):
        super().setUp()
        self.compile(PROGRAM)

    def test_the_build_is_not_profiled_and_its_log_is_kept(self):
        os.unlink(self.directory / "p")
        messages = self.record("--build", "echo remark >&2 && cc -g p.c -o p", "./p")[1]
        self.assertIn("remark", messages)
        self.assertEqual(self.ask("info", "out")["commands"], ["./p"])
        self.assertIn("\nremark\n", (self.directory / "out.files/heatline-build.log").read_text())

    def test_a_failed_build_records_nothing(self):
        self.write("out", "older")
        messages = self.record("--build", "echo broken; exit 4", "./p", status=1)[1]
        self.assertRegex(messages, "(?s)broken.*status 4")
        self.assertCountEqual(os.listdir(self.directory), ["p", "p.c", "out"])
        self.assertEqual((self.directory / "out").read_text(), "older")

    def test_input_and_output(self):
        self.write("in", "abc")
        self.assertEqual(self.record("--stdin", "in", "--stdout", "printed", "./p")[0], "")
        self.assertEqual((self.directory / "printed").read_text(), "ABC")
        self.assertEqual(self.calls("step"), 3)
        for wrong in ["--stdin", "none"], ["--stdin", "in", "--stdout", "in"], ["--stdout", "p"]:
            self.record(*wrong, "./p", status=1)
        self.assertEqual((self.directory / "in").read_text(), "abc")

    def test_each_repeat_gets_the_input(self):
        with open(self.write("in", "abc")) as file:
            self.assertEqual(self.record("--repeat", "3", "./p", stdin=file)[0], "ABC" * 3)
        with zipfile.ZipFile(self.directory / "out") as archive:
            self.assertEqual({name.split("/")[0] for name in archive.namelist()},
                             {"run-1", "run-2", "run-3"})
        self.assertEqual(self.warnings(), "")
        self.assertRegex(self.run_cli("diff", "--base", "out", "out"), r"out.* compared with out")

    def test_a_time_limit(self):
        self.need_perf()
        messages = self.record("--with", "perf", "--duration", "2", "./p", "serve")[1]
        self.assertNotIn("warning", messages)
        self.assertGreater(self.cost("step"), 0)

    def test_wrong_options(self):
        for wrong in (["--with", "other"], ["--with", "perf", "--cache"], ["--repeat", "0"],
                      ["--pid", "1"], ["--duration", "-1"], ["--cache", "--waits"]):
            self.record(*wrong, "./p", status=2)

    def test_attaching_leaves_the_process_alone(self):
        self.need_perf()
        server = self.enterContext(subprocess.Popen(["./p", "serve", "touchy"], cwd=self.directory,
                                                    stdout=subprocess.PIPE))
        self.addCleanup(server.kill)
        server.stdout.readline()
        os.unlink(self.directory / "p")
        self.record("--pid", str(server.pid), "--duration", "1")
        self.assertIsNone(server.poll())
        self.assertGreater(self.cost("step"), 0)
        self.assertEqual(self.ask("info", "out")["command"], "./p serve touchy")
        server.kill()
        server.wait()
        self.assertIn("No process", self.record("--pid", str(server.pid), status=1)[1])

    def test_only_the_own_programs_of_a_build_tool_count_at_first(self):
        self.need("make")
        self.need_perf()
        self.write("in", "a" * 3000)
        self.write("Makefile", "test: q\n\t./q < in | gzip | wc\nq:\n\tcc -g p.c -o q\n")
        for profiler in "callgrind", "perf":
            with self.subTest(profiler):
                (self.directory / "q").unlink(missing_ok=True)
                self.assertNotIn("warning", self.record("--with", profiler, "make", "test")[1])
                programs = {row["name"]: row for row in self.ask("info", "out")["programs"]}
                self.assertEqual([name for name, row in programs.items() if row["own"]], ["q"])
                self.assertIn("gzip", programs)
                own, every, make = (self.ask("functions", *options, "out")["total"] for options in
                                    ([], ["--program", "all"], ["--program", "make"]))
                self.assertEqual([own, make], [programs["q"]["total"], programs["make"]["total"]])
                self.assertGreater(every, own)
                self.finish(self.start("functions", "--program", "x", "out"), 2)

    def test_a_program_that_is_recorded_itself_keeps_its_helpers(self):
        self.compile('int main(void) { return system("/bin/true"); }')
        self.record("./p")
        info = self.ask("info", "out")
        self.assertEqual(info["totals"]["Ir"], sum(row["total"] for row in info["programs"]))
