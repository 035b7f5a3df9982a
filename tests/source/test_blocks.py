"""What enters a block equals how often it ran."""
import collections
import subprocess

from cli_test import TOP, CliTest

PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) long step(long n, char *text) {
  long sum = 0;
  for (; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
    switch (n % 7) {
    case 0: sum += 3; break;
    case 1: sum ^= n; break;
    case 2: sum += snprintf(text, 30, "%ld", n); break;
    case 3: if (sum > 5000) return sum; break;
    case 4: sum += strlen(text); break;
    case 5: sum *= 3; break;
    }
  return sum;
}
int main(void) {
  char text[30] = "";
  long sum = 0;
  for (long i = 1; i <= 300; i++) sum += step(i, text);
  return sum == 42;
}
"""


class Blocks(CliTest):
    def record(self, *options):
        self.write("steps.c", PROGRAM)
        for command in [["cc", "-O2", "-g", "steps.c", "-o", "steps"],
                        ["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", *options,
                         "--callgrind-out-file=run", "./steps"]]:
            subprocess.run(command, cwd=self.directory, check=True, capture_output=True)
        return self.directory / "run"

    def check_balance(self, graph, calls=None):
        entering = collections.Counter()
        for edge in graph["edges"]:
            entering[edge["to"]] += edge["count"]
        first, *others = graph["blocks"]
        self.assertEqual([entering[block["address"]] for block in others],
                         [block["executed"] for block in others])
        if calls is not None:
            self.assertEqual(entering[first["address"]] + calls, first["executed"])

    def test_recorded_jumps_with_and_without_the_binary(self):
        run = self.record("--collect-jumps=yes")
        own = {row["name"]: row["self"] for row in self.ask("functions", run)["functions"]}
        for _ in range(2):
            graph = self.ask("blocks", run, "--function", "step")
            self.assertGreater(len(graph["blocks"]), 10)
            self.check_balance(graph, 300)
            self.assertEqual(sum(block["self"] for block in graph["blocks"]), own["step"])
            self.run_cli("export", "flow", run, "--function", "step",
                         "-o", self.directory / "f.pdf")
            (self.directory / "steps").unlink(missing_ok=True)

    def test_edges_come_from_the_binary_without_jumps(self):
        run = self.record()
        graph = self.ask("blocks", run, "--function", "main")
        self.assertEqual({edge["count"] for edge in graph["edges"]}, {None})
        self.assertTrue(any(edge["to"] <= edge["from"] for edge in graph["edges"]))
        (self.directory / "steps").unlink()
        self.assertIn("binary", self.finish(self.start("blocks", run, "--function", "main"), 1)[1])

    def test_bytecode(self):
        fixtures = TOP / "tests/jikes/fixtures"
        files = [*fixtures.glob("*.ec"), "--classpath", fixtures / "classes"]
        names = {row["function"] for row in self.ask("branches", *files)["branches"] if row["line"]}
        self.assertTrue(names)
        for name in names:
            self.check_balance(self.ask("blocks", *files, "--function", name))
