"""Loops have the counts that the program itself makes."""
import platform
import unittest

from building import COUNTED, BuildingTest, line_of
from cli_test import SEEDS, TOP

ROUNDS = "6"
PLAIN = {"gcc": ["-fno-tree-vectorize", "-fno-ipa-cp-clone"],
         "clang": ["-fno-vectorize", "-fno-unroll-loops"]}
SCALE = line_of(COUNTED, "a[i] = b[i]") - 2
CARRY = line_of(COUNTED, "int i = 1")
NEST = [line_of(COUNTED, text) for text in ("int i = 2", "int j = 0", "while (n != 1)")]

AWKWARD = r"""int hits;
int stop (int i) { return i == 7; }
void one_line (int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 2; j++) hits++;
}
void leaves (int n) {
  if (n > 2)
    hits++;
  for (int i = 0; i < n && hits >= 0; i++) {
    hits++; /* for (;;) { */
    if (stop (i))
      break;
  }
  do { hits++; } while (0);
}
void forever (void) {
  int i = 0;
  while (1) {
    i++;
    if (i == 5) return;
  }
}
int main (void) {
  one_line (5);
  one_line (0);
  leaves (3);
  leaves (20);
  forever ();
}
"""

CATCHING = r"""#include <cstdio>
volatile int caught;
__attribute__((noinline)) int check (int i) { if (i % 10 == 7) throw i; return i; }
__attribute__((noinline)) int passes_on (int i) { int sum = check (i); return sum + check (0); }
__attribute__((noinline)) int load (int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    try { sum += passes_on (i); } catch (int) { caught = caught + 1; }
  return sum;
}
int main (int argc, char **) {
  int sum = load (8 * argc) + load (500 * argc) + load (500 * argc);
  for (int i = 0; i < 255 * (argc - 1); i++) sum += load (1);
  printf ("%d %d", caught, sum);
}
"""

UNLIKELY = r"""volatile int odd;
__attribute__((cold, noinline)) void complain (int i) { odd = i; }
__attribute__((noipa)) int sum (int n) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    if (i % 100 == 7) complain (i);
    total += odd;
  }
  return total;
}
int main (void) { return sum (300) + sum (700) == 1; }
"""


class Loops(BuildingTest):
    def own_loops(self, *arguments):
        return [loop for loop in self.ask("loops", *arguments)["loops"]
                if (loop["file"] or "").endswith("app.c")]

    def count_itself(self):
        self.build(COUNTED, "gcc", "-DCOUNT")
        rows = [map(int, row.split()) for row in self.call("./app", ROUNDS).stdout.splitlines()]
        return {line: (entered, iterations) for line, entered, iterations in rows}

    def check_counts(self, loops, truth):
        lines = COUNTED.splitlines()
        found = {}
        for loop in loops:
            line = loop["line"]
            # The machine code of "do" has the line of its "while".
            if "} while" in lines[line - 1]:
                line -= lines[line - 1::-1].index("  do {")
            found[line] = loop["entered"], loop["iterations"]
        self.assertEqual({line: found.get(line) for line in truth}, truth)

    def test_counts_of_machine_code(self):
        truth = self.count_itself()
        for compiler, level in ("gcc", "-O0"), ("gcc", "-O2"), ("clang", "-O0"), ("clang", "-O3"):
            with self.subTest(compiler=compiler, level=level):
                self.build(COUNTED, compiler, level, *PLAIN[compiler])
                self.check_counts(self.own_loops(self.profile(ROUNDS)), truth)

    def test_a_caught_exception_does_not_enter_its_loop_again(self):
        for compiler, level in ("g++", "-O0"), ("g++", "-O2"), ("clang++", "-O2"):
            with self.subTest(compiler=compiler, level=level):
                self.build(CATCHING, compiler, level, "-xc++")
                self.assertEqual(self.call("./app").stdout.split()[0], "101")
                # With an argument, it returns more often than it catches.
                for arguments, counts in ([], (3, 1008)), (["more"], (258, 2271)):
                    loops = self.own_loops(self.profile(*arguments))
                    self.assertEqual([(loop["line"], loop["entered"], loop["iterations"])
                                      for loop in loops if loop["function"] != "main"],
                                     [(7, *counts)])

    def test_a_loop_goes_on_through_its_cold_part(self):
        self.build(UNLIKELY, "gcc", "-O2")
        self.assertIn("sum.cold", self.call("nm", "app").stdout)
        self.assertEqual([(loop["function"], loop["entered"], loop["iterations"])
                          for loop in self.own_loops(self.profile())], [("sum", 2, 1000)])

    def test_a_request_to_valgrind_does_not_break_its_loop(self):
        self.build("#include <valgrind/valgrind.h>\nint main (void) {\n  int n = 0;\n"
                   "  for (int i = 0; i < 500; i++) n += RUNNING_ON_VALGRIND;\n"
                   "  return n == 1;\n}\n", "gcc", "-O2")
        self.assertEqual([(loop["entered"], loop["iterations"])
                          for loop in self.own_loops(self.profile())], [(1, 500)])

    @unittest.skipUnless(platform.machine() == "x86_64", "x86 assembly")
    def test_a_return_just_before_the_entry_is_no_loop(self):
        self.build(r"""
            __asm__ (".text\n1: ret\n.globl hop\n.type hop, @function\n"
                     "hop: nop\njmp 1b\n.size hop, . - hop");
            void hop (void);
            int main (void) { for (int i = 0; i < 99999; i++) hop (); }""", "gcc", "-s")
        loops = self.ask("loops", self.profile())["loops"]
        self.assertEqual([loop["entered"] for loop in loops if loop["iterations"] == 99999], [1])

    def test_counts_of_coverage(self):
        truth = self.count_itself()
        self.build(COUNTED, "gcc", "--coverage")
        self.check_counts(self.own_loops(self.cover(ROUNDS)), truth)

    def cover(self, *arguments):
        self.call("./app", *arguments)
        self.call("gcov", "-b", "--json-format", *self.directory.glob("*.gcda"))
        return next(self.directory.glob("*.gcov.json.gz"))

    def test_unoptimized_code_of_awkward_loops(self):
        for compiler in "gcc", "clang":
            self.build(AWKWARD, compiler, "-O0")
            found = {loop["line"]: (loop["entered"], loop["iterations"])
                     for loop in self.own_loops(self.profile())}
            self.assertEqual([found[line] for line in (4, 5, 10)], [(2, 5), (5, 10), (2, 11)])

    def test_an_endless_loop_has_its_line_and_a_macro_keeps_its_own(self):
        self.build("#define SPIN(n) for (volatile int k = 0; k < n; k++)\n"
                   "int main (void) {\n  int i = 0;\n  for (;;) {\n    if (++i == 9) {\n"
                   "      SPIN (4);\n      return 0;\n    }\n    if (i == 20)\n      return 1;\n"
                   "  }\n}\n", "gcc", "-O0")
        self.assertEqual(sorted(loop["line"] for loop in self.own_loops(self.profile())), [4, 6])

    def test_coverage_of_awkward_loops(self):
        self.build(AWKWARD, "gcc", "--coverage")
        found = {loop["line"]: (loop["depth"], loop["entered"], loop["iterations"])
                 for loop in self.own_loops(self.cover())}
        self.assertEqual(found, {4: (1, 2, 5), 5: (2, 5, 10), 10: (1, 2, 11), 19: (1, 1, 5)})

    def test_vector_loops_and_nests(self):
        self.build(COUNTED, "gcc", "-O3")
        loops = self.own_loops(self.profile(ROUNDS))
        self.assertEqual([loop["self"] for loop in loops],
                         sorted((loop["self"] for loop in loops), reverse=True))
        at = {loop["line"]: loop for loop in reversed(loops)}
        self.assertEqual((at[SCALE]["vector_bits"], at[SCALE]["iterations"]), (128, 6 * 4096 // 4))
        self.assertEqual(at[CARRY]["vector_bits"], 0)
        self.assertEqual([at[line]["depth"] for line in NEST], [1, 2, 3])
        self.assertEqual(at[NEST[0]]["inclusive"], sum(at[line]["self"] for line in NEST))

        self.run_cli("export", "loops", "-o", "loops.tsv", "run")
        rows = [row.split("\t") for row in (self.directory / "loops.tsv").read_text().splitlines()]
        lines = [int(row[2]) for row in rows[1:] if row[1].endswith("app.c")]
        self.assertEqual(lines[lines.index(NEST[0]):][:3], NEST)

        (self.directory / "app").unlink()
        self.assertEqual({(loop["iterations"], loop["vector_bits"])
                          for loop in self.own_loops("run") if loop["line"] == CARRY},
                         {(6 * 4095, None)})

    def test_comparing_follows_moved_lines(self):
        self.build(COUNTED, "gcc", "-O2")
        self.profile("2", name="before")
        self.build("\n\n\n" + COUNTED, "gcc", "-O2")
        self.profile("8")
        loop, = (loop for loop in self.own_loops("--base", "before", "run")
                 if loop["line"] == CARRY + 3)
        self.assertEqual((loop["base_iterations"], loop["iterations"]), (2 * 4095, 8 * 4095))
        nest = [loop["base_entered"] for loop in self.own_loops("--base", "before", "run")
                if loop["line"] - 3 in NEST]
        self.assertEqual(sorted(nest), [2, 18 + 19, 189 + 209])
        self.assertIn("4× the iterations", self.run_cli("loops", "--base", "before", "run"))

    @unittest.skipUnless(platform.machine() == "x86_64", "it needs string instructions")
    def test_a_string_instruction_is_no_loop(self):
        self.build('char a[999];\nint main (void) { char *p = a; long n = 999;\n'
                   '  __asm__ volatile ("rep stosb" : "+D" (p), "+c" (n) : "a" (1)); }\n',
                   "gcc", "-O2")
        self.assertEqual(self.own_loops(self.profile()), [])

    def test_a_profile_without_addresses_says_so(self):
        self.write("plain", "events: Ir\nfn=main\n1 5\n")
        self.assertEqual(self.ask("loops", "plain")["loops"], [])
        self.assertIn("--dump-instr", self.run_cli("loops", "plain"))

    def test_counts_of_bytecode(self):
        fixtures = TOP / "tests/jikes/fixtures"
        report = self.ask("loops", "--classpath", fixtures / "classes", fixtures / "gate.ec")
        loops = report["loops"]
        self.assertEqual([(loop["line"], loop["entered"], loop["iterations"]) for loop in loops],
                         [(48, 1, 10), (37, 1, 3)])

    def test_missing_class_files_are_named(self):
        self.assertIn("class files are missing", self.run_cli("loops", SEEDS / "jikes/gate.ec"))

    def test_samples_cost_their_loops(self):
        self.build(COUNTED, "gcc", "-O2", "-no-pie")
        self.profile(ROUNDS)
        script, expected = "", {}
        for name, samples in ("carry", 7), ("walk", 3):
            loop, = self.own_loops("--function", name, "run")
            blocks = self.ask("blocks", "--function", name, "run")["blocks"]
            expected[name] = samples
            for block in blocks:
                place = f"{block['address']:x} {name}+0x{block['address'] - blocks[0]['address']:x}"
                sample = f"app 1 1.0: 1 cycles:\n\t{place} ({self.directory}/app)\n\n"
                script += sample * (samples if block["address"] == loop["address"] else 1)
        loops = self.ask("loops", self.write("script", script))["loops"]
        self.assertEqual({loop["function"]: loop["self"] for loop in loops}, expected)

    def test_machine_code_alone_tells_the_same_loops(self):
        for compiler in "gcc", "clang":
            with self.subTest(compiler=compiler):
                self.build(COUNTED, compiler, "-O2", "-no-pie")
                exact = self.own_loops(self.profile(ROUNDS))
                self.call("valgrind", "-q", "--tool=callgrind", "--dump-instr=yes",
                          "--callgrind-out-file=static", "./app", ROUNDS)
                found = self.own_loops("static")
                self.assertEqual({loop["iterations"] for loop in found}, {None})
                self.assertLessEqual(
                    *({(loop["line"], loop["depth"], loop["vector_bits"]) for loop in loops}
                      for loops in (exact, found)))
