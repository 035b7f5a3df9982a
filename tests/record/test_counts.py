"""Callgrind counts everything once, and a recording says what it lacks."""
import os
import platform
import resource
import shutil
import signal
import subprocess

from cli_test import CLI
from recording import RecordingTest

PROGRAM = r"""
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/callgrind.h>
#define STEP(name) __attribute__((noipa)) void name(void) { for (int i = 0; i < 999; i++) sink++; }
#define IS(name) (!strcmp(argv[1], name))
volatile long sink;
int ready[2];
STEP(first) STEP(second) STEP(third)
void *stay(void *p) { second(); write(ready[1], "", 1); pause(); }
void *pass(void *p) { third(); }
void run_thread(void) { pthread_t t; pthread_create(&t, 0, pass, 0); pthread_join(t, 0); }
int main(int argc, char **argv) {
    char *missing[] = { "no-such-helper", 0 }, *again[] = { argv[0], "later", 0 }, byte;
    pthread_t thread;
    pid_t pid;
    alarm(600);
    pipe(ready);
    if (IS("later")) { second(); if (!fork()) _exit(0); return wait(0) < 0; }
    first();
    if (IS("failed spawn")) posix_spawnp(&pid, missing[0], 0, 0, missing, environ);
    if (IS("failed vfork") && !vfork()) execvp(missing[0], missing), _exit(127);
    if (IS("spawn")) posix_spawn(&pid, argv[0], 0, 0, again, environ);
    if (IS("system")) system("./p later");
    if (IS("exec")) run_thread(), execv(argv[0], again);
    if (IS("child") && !fork()) third(), execv(argv[0], again);
    if (IS("threads") || IS("exec beside thread")) {
        pthread_create(&thread, 0, stay, 0);
        read(ready[0], &byte, 1);
        if (!IS("threads")) execl("/bin/true", "true", 0);
        for (int i = 0; i < 3; i++) if (!fork()) { if (i) run_thread(); exit(0); }
    }
    if (IS("phases")) { run_thread(); CALLGRIND_DUMP_STATS; second(); }
    if (IS("kill")) {
        if (!(pid = fork())) stay(0);
        read(ready[0], &byte, 1);
        kill(pid, SIGKILL);
    }
    if (IS("daemon")) {
        if (fork()) return read(ready[0], &byte, 1) != 1;
        setsid(), second(), close(1), close(2), write(ready[1], "", 1);
        while (access("out", F_OK) && !access("p", F_OK)) usleep(9999);
    }
    if (IS("crash")) abort();
    if (IS("hang up")) raise(SIGHUP);
#ifdef __x86_64__
    if (IS("wide")) asm volatile (".byte 0x62, 0xf1, 0x7d, 0x48, 0xef, 0xc0");
#endif
    while (wait(0) > 0);
}
"""
BUSY = r"""
#include <stdio.h>
#include <time.h>
#include <unistd.h>
volatile long sink;
#ifdef REBUILT
__attribute__((noipa)) void added(void) { for (int i = 0; i < 5; i++) sink *= sink + i * 77; }
#endif
__attribute__((noipa)) void busy(void) { for (int i = 0; i < 999999; i++) sink += i; } // as it ran
int main(int argc, char **argv) {
    while (clock() < CLOCKS_PER_SEC / 5) busy();
    usleep(100000);
    puts("done"), fflush(stdout);
    if (argc > 1) getchar();
    if (argc > 2 && !fork()) {
        close(1), close(2);
        while (access("out", F_OK) && !access("p", F_OK)) usleep(9999);
    }
}
"""


class Counts(RecordingTest):
    def setUp(self):
        super().setUp()
        self.compile(PROGRAM)

    def steps(self):
        rows = self.ask("functions", "--merge-contexts", "out")["functions"]
        found = {row["name"]: row for row in rows}
        once = found["first"]["self"] // found["first"]["called"]
        counts = []
        for name in "first", "second", "third":
            row = found.get(name, {"called": 0, "self": 0})
            self.assertEqual(row["self"], row["called"] * once)
            counts.append(row["called"])
        return counts

    def test_each_step_counts_once(self):
        for mode, steps in {"failed spawn": [1, 0, 0], "failed vfork": [1, 0, 0],
                            "spawn": [1, 1, 0], "system": [1, 1, 0], "exec": [1, 1, 1],
                            "child": [1, 1, 1], "threads": [1, 1, 2]}.items():
            with self.subTest(mode):
                self.assertNotIn("warning", self.record("./p", mode)[1])
                self.assertEqual(self.steps(), steps)

    def test_only_the_programs_own_dumps_divide_it(self):
        self.record("./p", "phases")
        lines = (self.directory / "out").read_text().splitlines()
        self.assertEqual([line for line in lines if line.startswith(("part:", "thread:"))],
                         ["part: 1", "thread: 1", "part: 1", "thread: 2", "part: 2", "thread: 1",
                          "part: 2", "thread: 2"])

    def assert_flawed(self, mode, words, status=0):
        self.record("./p", "whole", out="whole")
        self.assertIn(words, self.record("./p", mode, status=status)[1])
        # It is said by the file itself.
        os.rename(self.directory / "out.files", self.directory / "gone")
        self.assertIn(words, self.warnings())
        self.assertIn("cannot judge",
                      self.refusal("diff", "--fail-above", "999", "--base", "whole", "out"))

    def test_a_crash(self):
        self.assert_flawed("crash", "crashed", 128 + signal.SIGABRT)

    def test_another_signal_is_no_crash(self):
        self.assert_flawed("hang up", "A signal ended", 128 + signal.SIGHUP)

    def test_a_killed_child(self):
        self.assert_flawed("kill", "killed")

    def test_a_thread_that_an_exec_ends(self):
        self.assert_flawed("exec beside thread", "replaced")

    def test_a_daemon(self):
        self.assert_flawed("daemon", "outlived the program: p")
        self.assertEqual(self.steps(), [1, 1, 0])

    def test_an_instruction_that_valgrind_lacks(self):
        if platform.machine() != "x86_64":
            self.skipTest("needs x86-64")
        self.assert_flawed("wide", "AVX-512", 128 + signal.SIGILL)
        self.assertNotIn("crashed", self.warnings())

    def test_a_script_needs_no_debug_information_and_no_build(self):
        self.write("go.sh", "./p whole\n")
        self.assertNotIn("warning", self.record("sh", "go.sh")[1])

    def test_a_source_that_is_newer_than_its_program(self):
        os.utime(self.directory / "p", (1, 1))
        self.assertIn("p.c was changed after", self.record("./p", "whole")[1])


class Perf(RecordingTest):
    def setUp(self):
        super().setUp()
        self.need_perf()
        self.compile(BUSY)

    def rebuild(self):
        self.compile("\n\n" + BUSY.replace("as it ran", "edited"), "-DREBUILT")

    def assert_is_as_it_ran(self):
        self.assertGreater(self.cost("busy"), 0.5 * self.ask("functions", "out")["total"])
        self.assertEqual(self.rows("added"), [])
        self.assertIn("ran", self.source_of("busy"))

    def test_a_rebuild_afterwards(self):
        for options in [], ["--repeat", "2"]:
            self.compile(BUSY)
            self.record("--with", "perf", *options, "./p")
            self.rebuild()
            self.assert_is_as_it_ran()

    def test_a_rebuild_during_the_run(self):
        child = self.begin("--with", "perf", "./p", "wait", stdin=-1)
        child.stdout.readline()
        self.rebuild()
        self.finish(child)
        self.assert_is_as_it_ran()

    def test_waits_have_their_line(self):
        self.need_perf("-e", "context-switches:k")
        self.record("--with", "perf", "--waits", "./p")
        lines = self.ask("lines", "--with-calls", "--event", "waiting", "out")["lines"]
        self.assertGreaterEqual(sum(row["inclusive"] for row in lines
                                    if row["line"] == 12 and row["file"].endswith("p.c")), 9e7)

    def test_a_daemon(self):
        self.record("--with", "perf", "./p", "no", "wait")
        self.assertIn("outlived the program: p", self.warnings())

    def test_an_ordinary_user_gets_stacks(self):
        if os.geteuid() != 0:
            self.skipTest("the other tests run as one")
        self.directory.chmod(0o777)
        # That user may be unable to reach the build.
        subprocess.run([shutil.copy(CLI, self.directory), "record", "--with", "perf", "--waits",
                        "-o", "out", "./p"], cwd=self.directory, env=self.env, user=65534,
                       group=65534, extra_groups=[], capture_output=True, check=True)
        self.assertGreater(self.cost("main"), self.cost("busy") / 2)
        self.assertGreater(self.cost("busy"), 0)

    def test_a_file_limit_is_no_crash(self):
        messages = self.record("--with", "perf", "./p", status=1,
                               limits={resource.RLIMIT_FSIZE: 8192})[1]
        self.assertIn("perf itself", messages)
        self.assertNotIn("crashed", messages)
