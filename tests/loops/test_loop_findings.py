"""The findings scalar-loop and unoptimized-build."""
from building import BuildingTest, line_of

PROGRAM = r"""
struct node { struct node *next; } nodes[4096];
unsigned v[4096], w[4096];
__attribute__ ((noinline)) void work (unsigned *restrict a, unsigned *restrict b, int n) {
#if defined CARRY
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] * 31 + b[i];
#elif defined LIST
  for (struct node *p = nodes; p != 0; p = p->next)
    ++*a;
#else
  for (int i = 0; i < n; i++)
    a[i] = (b[i] ^ 5) + (b[i] >> 3);
#endif
}
int main (int argc, char **argv) {
  for (int i = 0; i < 4095; i++)
    nodes[i].next = &nodes[i + 1];
  for (int round = 0; round < 200; round++)
    work (v, w, 4096 / argc);
}
"""
SEARCH = r"""
#include <algorithm>
#include <vector>
int main (int argc, char **argv) {
  std::vector<int> ids;
  for (int i = 0; i < 5000 * argc; i++)
    if (std::find (ids.begin (), ids.end (), i * 7) == ids.end ())
      ids.push_back (i * 7);
}
"""


class Findings(BuildingTest):
    def findings(self, kind, *arguments):
        return [each for each in self.ask("findings", *arguments)["findings"]
                if each["kind"] == kind]

    def test_a_scalar_loop_with_its_reason(self):
        self.build(PROGRAM, "gcc", "-O3", "-DCARRY", "-fopt-info-vec-missed")
        found, = self.findings("scalar-loop", self.profile())
        self.assertEqual((found["line"], found["count"], found["reason"]),
                         (line_of(PROGRAM, "int i = 1"), 200 * 4095, None))
        found, = self.findings("scalar-loop", "--remarks", "build.log", "run")
        self.assertIn("not vectorized", found["reason"])
        self.assertIn(found["reason"], found["message"])

    def test_loops_that_are_not_named(self):
        for options in ["-O3"], ["-O3", "-DLIST"], ["-O0", "-DCARRY"]:
            self.build(PROGRAM, "gcc", *options)
            self.assertEqual(self.findings("scalar-loop", self.profile()), [], options)

    def test_an_inlined_search_wants_a_table_and_no_vectors(self):
        self.build(SEARCH, "g++", "-O2")
        found = self.ask("findings", self.profile())["findings"]
        self.assertEqual((found[0]["kind"], found[0]["line"]),
                         ("hot-line", line_of(SEARCH, "std::find")))
        self.assertIn("hash table", found[0]["advice"])
        self.assertNotIn("scalar-loop", [each["kind"] for each in found])

    def test_a_search_beside_a_hotter_line_wants_a_table_too(self):
        hotter = "  for (volatile int i = 0; i < 9000000; i++) { }\n}\n"
        self.build(SEARCH.removesuffix("}\n") + hotter, "g++", "-O2")
        advice = {each["line"]: each["advice"]
                  for each in self.findings("scalar-loop", self.profile())}
        self.assertIn("hash table", advice[line_of(SEARCH, "std::find")])

    def test_unoptimized_builds_come_first(self):
        for compiler, *options, expected in (
                ("gcc", True), ("gcc", "-O2", "-O0", True), ("gcc", "-O0", "-O1", False),
                ("gcc", "-gno-record-gcc-switches", True),
                ("gcc", "-O2", "-gno-record-gcc-switches", False), ("gcc", "-g0", False),
                ("clang", True), ("clang", "-O1", False)):
            with self.subTest(compiler=compiler, options=options):
                self.build(PROGRAM, compiler, *options)
                run = self.profile(exact=len(options) % 2 == 0)
                first = self.ask("findings", run)["findings"][0]
                self.assertEqual(first["kind"] == "unoptimized-build", expected)
                self.assertTrue(not expected or first["object"].endswith("/app"))

    def test_only_the_hot_unit_counts(self):
        self.write("cold.c", "int cold (int a, int b, int c) { return a + b + c; }\n")
        self.call("gcc", "-gdwarf-4", "-O0", "-c", "cold.c")
        self.build(PROGRAM, "gcc", "-O2", "cold.o")
        for exact in True, False:
            self.assertEqual(self.findings("unoptimized-build", self.profile(exact=exact)), [])
