"""perf.data files that are made up, so that every number is known."""
import gzip
import random
import re
import shutil
import subprocess
import tarfile

from cli_test import CliTest
from perf_file import (
    AARCH64_REGISTERS,
    BRANCH_STACK,
    CONTEXT_SWITCHES,
    CPU_CLOCK,
    PLAIN,
    REGS_USER,
    STACK_USER,
    PerfFile,
)

PROGRAM = """volatile int sink;
void leaf (void) { for (int i = 0; i < 9; i++) sink++; }
void middle (void) { leaf (); }
int main (void) { middle (); }
"""
BASE = 0x550000000000
MS = 1000000


class Recordings(CliTest):
    def tool(self, *command):
        return subprocess.run(
            command, cwd=self.directory, check=True, text=True, capture_output=True
        ).stdout

    def setUp(self):
        super().setUp()
        self.tool("gcc", "-g", "-fPIE", "-pie", self.write("program.c", PROGRAM), "-o", "program")
        self.at = {
            name: BASE + int(address, 16) + 4
            for address, name in re.findall(r"(\w+) T (\w+)", self.tool("nm", "program"))
        }

    def begin(self, program="program", **options):
        recording = PerfFile(**options)
        recording.name(1, "program")
        recording.map(BASE, 0x10000, self.directory / program)
        return recording

    def plain(self, **options):
        recording = self.begin(**options)
        recording.sample([self.at[name] for name in ("leaf", "middle", "main")], MS, 5)
        recording.sample([self.at[name] for name in ("middle", "main")], 2 * MS, 2)
        return recording

    def costs(self, *arguments):
        return {
            row["name"]: (row["self"], row["inclusive"])
            for row in self.ask("functions", *arguments, env={"PATH": ""})["functions"]
        }

    def warnings(self, *arguments):
        return self.finish(self.start("functions", *arguments))[1]

    def test_every_form_gives_the_same(self):
        file = self.write("file", self.plain().as_file())
        with tarfile.open(self.directory / "archive", "w:gz") as archive:
            archive.add(file, "run/perf.data")
        self.write("pipe", self.plain().as_pipe())
        self.write("swapped", self.plain(order=">").as_file())
        self.write("gzipped", gzip.compress(file.read_bytes()))
        self.write("killed", self.plain().as_file(data_size=0))
        for name in ("file", "archive", "pipe", "swapped", "gzipped", "killed"):
            with self.subTest(name):
                self.assertEqual(
                    self.costs(name), {"leaf": (5, 5), "middle": (2, 7), "main": (0, 7)}
                )
                self.assertEqual("stopped" in self.warnings(name), name == "killed")

    def test_a_cut_file_keeps_its_whole_records(self):
        self.write("cut", self.plain().as_file()[:-9])
        self.assertEqual(self.costs("cut")["main"], (0, 5))
        self.assertRegex(self.warnings("cut"), r"cut: the file ends early.* byte \d+")

    def test_lost_samples_are_told_and_fail_a_gate(self):
        recording = self.plain()
        self.write("whole", recording.as_file())
        recording.lose(6)
        self.write("lossy", recording.as_file())
        self.assertRegex(self.warnings("lossy"), "lost 75")
        self.refusal("diff", "--base", "whole", "--fail-above", "10", "lossy")

    def test_a_later_mapping_counts_from_its_time(self):
        recording = self.plain()
        recording.map(BASE, 0x10000, "/gone/other", time=3 * MS // 2)
        self.write("run", recording.as_file())
        self.assertEqual(self.costs("run")["[unknown]"], (2, 2))
        self.assertIn("/gone/other", self.warnings("run"))

    def test_binaries_are_found_in_a_sysroot_or_a_folder(self):
        self.write("run", self.plain(program="/opt/app/program").as_file())
        self.assertEqual(list(self.costs("run")), ["[unknown]"])
        for place, folder in [("root", "root/opt/app"), ("flat", "flat/deep")]:
            (self.directory / folder).mkdir(parents=True)
            shutil.copy(self.directory / "program", self.directory / folder)
            self.assertEqual(self.costs("--binaries", place, "run")["leaf"], (5, 5))

    def test_stripped_code_is_split_and_its_debug_file_is_found(self):
        self.tool("objcopy", "--only-keep-debug", "program", "program.debug")
        self.tool("strip", "program")
        self.write("run", self.plain().as_file())
        self.assertEqual(self.costs("run")[f"program+{self.at['leaf'] - BASE - 4:#x}"], (5, 5))
        self.tool("objcopy", "--add-gnu-debuglink=program.debug", "program")
        self.write("run", self.plain().as_file())
        self.assertEqual(
            [(row["line"], row["self"]) for row in self.ask("lines", "run")["lines"]],
            [(2, 5), (3, 2)],
        )

    def test_generated_code_is_named_by_its_map(self):
        recording = self.begin()
        recording.map(0x7000, 0x1000, "//anon")
        recording.sample([0x7010, self.at["main"]], MS, 3)
        self.write("run", recording.as_file())
        self.assertEqual(
            self.costs("--binaries", self.write("perf-1.map", "7000 20 jitted\n"), "run"),
            {"jitted": (3, 3), "main": (0, 3)},
        )

    def test_an_aarch64_stack_is_unwound(self):
        recording = PerfFile(fields=PLAIN | REGS_USER | STACK_USER, registers=AARCH64_REGISTERS)
        recording.map(0x7000, 0x1000, "//anon")
        signed = 0x25 << 48
        recording.sample(
            [0x7010],
            MS,
            rest=recording.stack_copy(
                {29: 0x9000, 31: 0x9000, 32: 0x7010}, [0x9010, signed | 0x7110, 0, signed | 0x7210]
            ),
        )
        self.write("run", recording.as_file())
        names = self.write("perf-1.map", "7000 20 inner\n7100 20 outer\n7200 20 start\n")
        self.assertEqual(
            self.costs("--binaries", names, "run"),
            {"inner": (1, 1), "outer": (0, 1), "start": (0, 1)},
        )

    def test_waits_cost_their_stacks(self):
        recording = self.begin(events=(CPU_CLOCK, CONTEXT_SWITCHES))
        for tid, name in [(2, "worker"), (3, "helper")]:
            recording.name(tid, name)
            recording.switch(tid, MS, "running")
            recording.sample([self.at["leaf"], self.at["main"]], MS + 1, 10 - tid, tid)
        recording.sample([self.at["middle"], self.at["main"]], 2 * MS - 1, tid=2, event=1)
        for time, state in [(2, "blocked"), (9, "running"), (10, "preempted"), (11, "running")]:
            recording.switch(2, time * MS, state)
        recording.switch(3, 9 * MS, "blocked")
        self.write("run", recording.as_file())

        self.assertEqual(
            [(row["running"], row["waiting"]) for row in self.ask("info", "run")["threads"]],
            [(2 * MS, 7 * MS), (8 * MS, 2 * MS)],
        )
        self.assertEqual(
            self.costs("--event", "waiting", "run"),
            {"middle": (7 * MS, 7 * MS), "main": (0, 7 * MS), "[waiting]": (2 * MS, 2 * MS)},
        )
        self.assertEqual(self.costs("--event", "waiting", "--to", "4", "run")["middle"][0], 3 * MS)
        self.assertIn(
            "thread-waiting", [row["kind"] for row in self.ask("findings", "run")["findings"]]
        )

    def test_threads_have_no_times_without_switches(self):
        (thread,) = self.ask("info", self.write("run", self.plain().as_file()))["threads"]
        self.assertEqual((thread["running"], thread["waiting"]), (None, None))

    def test_branch_stacks_count_taken_and_untaken(self):
        dump = self.tool("objdump", "-d", "--disassemble=leaf", "program")
        source, target = (
            BASE + int(number, 16) for number in re.search(r"(\w+):.*\tjle +(\w+)", dump).groups()
        )
        end = BASE + int(re.search(r"(\w+):.*\tret", dump)[1], 16)
        recording = self.begin(fields=PLAIN | BRANCH_STACK)
        recording.sample(
            [self.at["middle"]],
            MS,
            rest=recording.words(4, end, self.at["middle"], 0, *[source, target, 0] * 3),
        )
        (branch,) = [
            row
            for row in self.ask("branches", self.write("run", recording.as_file()))["branches"]
            if row["kind"] == "conditional"
        ]
        # What ran before the oldest entry is unknown, so that one would favour "taken".
        self.assertEqual((branch["taken"], branch["executed"], branch["line"]), (2, 3, 2))

    def test_machine_code_is_whole(self):
        self.write("run", self.plain().as_file())
        self.run_cli(
            "export", "source", "--machine-code", "--function", "leaf", "-o", "code.tsv", "run"
        )
        dump = self.tool(
            "objdump", "-d", "-M", "intel", "--no-show-raw-insn", "--disassemble=leaf", "program"
        )
        self.assertEqual(
            re.findall(r"\t([a-z]+)(?: .*)?$", (self.directory / "code.tsv").read_text(), re.M)[1:],
            re.findall(r"^ +\w+:\t(\w+)", dump, re.M),
        )

    def test_a_damaged_binary_harms_nothing(self):
        self.write("run", self.plain().as_file())
        whole = (self.directory / "program").read_bytes()
        dice = random.Random(1)
        for number in range(60):
            damaged = bytearray(whole[: len(whole) * number // 20] if number < 20 else whole)
            for _ in range(0 if number < 20 else 40):
                damaged[dice.randrange(len(damaged))] = dice.randrange(256)
            self.write("program", bytes(damaged))
            self.assertEqual(sum(row["self"] for row in self.ask("lines", "run")["lines"]), 7)
