"""Callers that a stack lacks are found where the file holds them, and otherwise told."""
import re
import shutil
import subprocess
import unittest
from collections import Counter

from cli_test import CliTest
from perf_file import PLAIN, REGS_USER, STACK_USER, X86_64_REGISTERS, PerfFile

AARCH64 = """.globl _start
.type leaf, %function; .type middle, %function; .type _start, %function
leaf: .cfi_startproc; nop; ret; .cfi_endproc; .size leaf, .-leaf
middle: .cfi_startproc; stp x29, x30, [sp, -16]!; mov x29, sp
  .cfi_def_cfa x29, 16; .cfi_offset x29, -16; .cfi_offset x30, -8
  bl leaf; nop; .cfi_endproc; .size middle, .-middle
_start: bl middle; nop; .size _start, .-_start
""".replace(";", "\n")
GO = """package main
//go:noinline
func leaf(n int) int { return n * 3 }
//go:noinline
func middle(n int) int { return leaf(n) + leaf(n+1) }
func main() { println(middle(2)) }
"""


class WholeStacks(CliTest):
    def tool(self, *command):
        return subprocess.run(
            command, cwd=self.directory, check=True, text=True, capture_output=True
        ).stdout

    def load(self, recording):
        """Maps the program where it was linked for, and gives the start and size of each symbol."""
        for offset, address, size in re.findall(
            r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", self.tool("readelf", "-lW", "program")
        ):
            path = self.directory / "program"
            recording.map(int(address, 16), int(size, 16), path, int(offset, 16))
        return {
            name: (int(start, 16), int(size, 16))
            for start, size, name in re.findall(
                r"(\w+) (\w+) [tT] (\S+)", self.tool("nm", "-S", "program")
            )
        }

    def warnings(self, recording, *arguments):
        info = self.ask("info", *arguments, self.write("run", recording.as_file()))
        return [row["message"] for row in info["warnings"]]

    def test_a_chain_that_runs_off_into_data_is_not_cut_by_the_limit(self):
        for outer, is_cut in (0x1100, True), (0x900000, False):
            recording = PerfFile()
            recording.map(0x1000, 0x1000, "/gone")
            recording.sample([0x1100] + [outer] * 126, 1)
            self.assertEqual("kernel’s limit" in str(self.warnings(recording)), is_cut)

    @unittest.skipUnless(shutil.which("clang") and shutil.which("ld.lld"), "needs clang and lld")
    def test_the_link_register_gives_the_caller_of_a_leaf(self):
        self.write("program.s", AARCH64)
        self.tool(
            *"clang --target=aarch64-linux-gnu -nostdlib -static -fuse-ld=lld".split(),
            *("program.s", "-o", "program"),
        )
        recording = PerfFile(fields=PLAIN | REGS_USER, registers=1 << 30)
        at = {name: start for name, (start, _) in self.load(recording).items()}
        link = recording.words(2, at["middle"] + 12)
        recording.sample([at["leaf"], at["_start"] + 4], 1, 5, rest=link)
        # Back in the caller, the register is stale.
        recording.sample([at["middle"] + 12, at["_start"] + 4], 2, 2, rest=link)
        self.assertEqual(self.warnings(recording), [])
        calls = self.ask("calls", "run")["calls"]
        self.assertEqual(
            {(row["caller"], row["callee"]): row["inclusive"] for row in calls},
            {("_start", "middle"): 7, ("middle", "leaf"): 5},
        )

    @unittest.skipUnless(shutil.which("go"), "needs Go")
    def test_go_has_frame_pointers_except_in_leaves(self):
        self.tool("go", "build", "-o", "program", self.write("program.go", GO))
        symbols = self.load(PerfFile())
        for _ in "as built", "stripped":
            for function, n_warnings in [("main.middle", 0), ("main.leaf", 1)]:
                recording = PerfFile()
                self.load(recording)
                start, size = symbols[function]
                recording.sample([start + size // 3, symbols["main.main"][0] + 32], 1)
                self.assertEqual(len(self.warnings(recording)), n_warnings)
            self.tool("strip", "program")

    @unittest.skipUnless(shutil.which("go"), "needs Go")
    def test_the_system_stack_of_go_is_told_whatever_lies_above_it(self):
        self.tool("go", "build", "-o", "program", self.write("program.go", GO))
        only_this = "^[^%]*100.%[^%]*system stack[^%]*$"
        for entry, expected in [("systemstack.abi0", only_this), ("mcall", "^$")]:
            for stale in (0, 0x1234):
                recording = PerfFile(fields=PLAIN | REGS_USER | STACK_USER,
                                     registers=X86_64_REGISTERS)
                symbols = self.load(recording)
                leaf, switch = symbols["main.leaf"][0], symbols[f"runtime.{entry}"][0]
                copy = recording.stack_copy({7: 0x9000, 8: leaf}, [switch + 16, stale])
                recording.sample([leaf], 1, rest=copy)
                self.assertRegex("".join(self.warnings(recording)), expected)

    @unittest.skipUnless(shutil.which("go"), "needs Go")
    def test_stripped_go_has_the_names_and_lines_of_its_own_tracebacks(self):
        self.tool("go", "build", "-o", "program", self.write("program.go", GO))
        recording = PerfFile()
        addresses = [start + size * third // 3 for third in range(3)
                     for name, (start, size) in self.load(PerfFile()).items()
                     if name.startswith(("main.", "runtime.map", "runtime.gc"))]
        truth = subprocess.run(["go", "tool", "addr2line", "program"], cwd=self.directory,
                               input="".join(f"{at:x}\n" for at in addresses), check=True,
                               text=True, capture_output=True).stdout.splitlines()
        self.load(recording)
        self.tool("strip", "program")
        for address in addresses:
            recording.sample([address], 1)
        self.write("run", recording.as_file())
        self.assertEqual({row["name"]: row["self"]
                          for row in self.ask("functions", "--event=samples", "run")["functions"]},
                         Counter(truth[::2]))
        self.assertEqual({f"{row['file']}:{row['line']}": row["self"]
                          for row in self.ask("lines", "--event=samples", "run")["lines"]},
                         Counter(truth[1::2]))

    def test_a_stack_that_is_cut_in_generated_code_is_told(self):
        names = self.write("perf-1.map", "7000 20 inner\n7100 20 outer\n")
        for pointer, expected in [(0, None), (0x9100, "deeper than"), (0x10, "cannot be unwound")]:
            with self.subTest(pointer):
                fields = PLAIN | REGS_USER | STACK_USER
                recording = PerfFile(fields=fields, registers=X86_64_REGISTERS)
                recording.map(0x7000, 0x1000, "//anon")
                copy = recording.stack_copy({6: 0x9000, 7: 0x9000, 8: 0x7010}, [pointer, 0x7110])
                recording.sample([0x7010], 1, rest=copy)
                warnings = "".join(self.warnings(recording, "--binaries", names))
                self.assertRegex(warnings, expected or "^$")

    def test_a_compiled_function_is_one_row_for_all_processes(self):
        text = "".join(
            f"node {pid} 1.0: 3 cpu-clock: 7010 JS:*churn /a.js:1:2+0x10 (/tmp/perf-{pid}.map)\n"
            for pid in (50, 51)
        )
        rows = self.ask("functions", self.write("run", text))["functions"]
        self.assertEqual([(row["name"], row["self"]) for row in rows], [("churn", 6)])
