"""What the list of loops says of those that it lacks, or that only the older run has."""
from building import COUNTED, BuildingTest
from perf_file import PerfFile

BEFORE = """volatile int sink;
__attribute__ ((noinline)) void slow (int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      sink++;
}
static inline __attribute__ ((noinline)) void moves (int n) {
  for (int i = 0; i < n; i++)
    sink--;
}
__attribute__ ((noinline)) void dropped (int n) {
  for (int i = 0; i < n; i++)
    sink ^= i;
}
int main (int n, char **v) {
  slow (300 * n);
  moves (9000 * n);
  dropped (8000 * n);
}
"""
AFTER = (BEFORE.replace("for (int j = 0; j < n; j++)", "").replace("dropped (8000 * n);", "")
         .replace("inline __attribute__ ((noinline))", "inline __attribute__ ((always_inline))"))
PREDICATE = """static inline int is_blank (char c) {
  if (c == ' ') return 1;
  return c == '\\t';
}
__attribute__ ((noinline)) const char *skip (const char *p) {
  while (is_blank (*p))
    p++;
  return p;
}
int main (int n, char **v) { return *skip (v[0]) == 0; }
"""


class LoopGaps(BuildingTest):
    def test_loops_that_are_gone_are_listed_and_those_that_moved_are_not(self):
        self.build(BEFORE, "gcc", "-O1")
        self.profile(name="before")
        self.build(AFTER, "gcc", "-O1")
        self.profile()
        loops = [loop for loop in self.ask("loops", "--base", "before", "run")["loops"]
                 if (loop["file"] or "").endswith("app.c")]
        self.assertCountEqual(
            [(loop["line"], loop["depth"], loop["iterations"], loop["base_iterations"])
             for loop in loops],
            [(3, 1, 300, 300), (4, 2, None, 90000), (8, 1, 9000, 9000), (12, 1, None, 8000)])
        self.assertRegex(self.run_cli("loops", "--base", "before", "run"),
                         r"\n· slow +app.c:4 +gone +−")

    def sample_blocks(self, function, name, program="app"):
        recording = self.sample(function, program)
        for block in self.ask("blocks", "--function", function, "samples")["blocks"]:
            recording.sample([block["address"]], 1)
        return self.write(name, recording.as_file())

    def test_a_loop_does_not_stand_in_the_function_that_it_tests_with(self):
        for compiler in "gcc", "clang":
            self.build(PREDICATE, compiler, "-O2")
            loops = self.ask("loops", self.sample_blocks("skip", "run"))["loops"]
            self.assertEqual({(loop["function"], loop["line"]) for loop in loops}, {("skip", 6)})

    def test_sampled_loops_are_paired_though_their_code_has_moved(self):
        runs = []
        for name, padding in ("old", 9), ("new", 0):
            self.build(f'asm (".text; .skip {padding}");' + PREDICATE, "gcc", "-Os")
            (self.directory / name).mkdir()
            (self.directory / "app").rename(self.directory / name / "app")
            runs.append(self.sample_blocks("skip", f"{name}.data", f"{name}/app"))
        loop, = self.ask("loops", "--base", *runs)["loops"]
        self.assertEqual(loop["base_self"], loop["self"])

    def test_the_kernel_is_no_missing_binary(self):
        recording = PerfFile()
        recording.map(0x7000, 0x1000, "/gone/app")
        recording.map(0x9000, 0x1000, "//anon")
        recording.sample([0x7010], 1)
        recording.sample([0x9010], 2, 2)
        recording.kernel_sample([0xFFFFFFFF81000010], [], 3)
        text = self.run_cli("loops", self.write("run", recording.as_file()))
        for sentence in (r"25.0.% of the cost, whose binary is missing", r"kernel has 25.0.%",
                         r"50.0.% of the cost, whose code was generated"):
            self.assertRegex(text, sentence)

    def test_code_has_no_column_without_the_binary(self):
        self.build(COUNTED, "gcc", "-O2")
        self.profile("20")
        self.assertIn(" Code", self.run_cli("loops", "run"))
        (self.directory / "app").unlink()
        self.assertNotIn(" Code", self.run_cli("loops", "run"))
