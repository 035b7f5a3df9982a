"""Programs that are built, recorded, edited and recorded again."""
import csv
import re
import shutil
import subprocess
import unittest

from cli_test import CliTest

HASH = """static KIND unsigned digest (const unsigned char *p, int n)
{
  unsigned h = 0;
  for (int i = 0; i < n; i += STEP)
    h = h * 31 + p[i];
  return h;
}

unsigned char text[1000];
volatile unsigned sink;
int main (int argc, char **argv)
{
  for (int round = 0; round < 500; round++)
    text[round] = round, sink += digest (text, 999 + argc);
}
"""

SEARCH = """int seen[N];
__attribute__ ((noipa)) int known (int id, int n)
{
  for (int i = 0; i < n; i++) if (seen[i] == id) return 1;
  return 0;
}
__attribute__ ((noipa)) int make (int id) { for (volatile int i = 0; i < 100; i++); return id + 1; }
int main (void) { for (int n = 0; n < N; n++) if (!known (-1, n)) seen[n] = make (n); }
"""

PATHS = """#include <cstdio>
#include <map>
#include <string>
int main ()
{
  EDIT;
  std::map<std::string, int> seen;
  for (int i = 0; i < 300; i++)
    seen["src//part" + std::to_string (i % 97) + "/./unit.c"] += i % 3 == 0 || i % 7 == 0;
  return seen.empty ();
}
"""


@unittest.skipUnless(shutil.which("valgrind") and shutil.which("g++"), "needs Valgrind and GCC")
class EditTest(CliTest):
    def record(self, name, source, *flags, file="app.c", options=()):
        self.write(file, source)
        subprocess.run(
            ["gcc" if file.endswith(".c") else "g++", "-g", "-O2", *flags, file, "-o", "app"],
            cwd=self.directory,
            check=True,
        )
        self.run_cli("record", *options, "-o", name, "--", "./app")

    def rows(self, *arguments):
        return {row["name"]: row for row in self.ask("diff", *arguments)["functions"]}

    def test_inlining_only_moves_cost(self):
        self.record("inlined", HASH, "-DKIND=inline", "-DSTEP=1")
        self.record(
            "called", "// two\n// more\n" + HASH, "-DKIND=__attribute__((noipa))", "-DSTEP=1"
        )
        self.record("cheaper", HASH, "-DKIND=__attribute__((noipa))", "-DSTEP=4")
        for old, new, inlining in ("inlined", "called", "stopped"), (
            "called",
            "inlined",
            "started",
        ):
            rows = self.rows("--base", old, new)
            self.assertEqual(
                (rows["digest"]["inlining"], rows["digest"]["status"]), (inlining, None)
            )
            cost = rows["digest"]["self"] + rows["digest"]["base_self"]
            self.assertLess(max(abs(row["change"]) for row in rows.values()), cost / 5)
        rows = self.rows("--base", "inlined", "cheaper")
        self.assertLess(rows["digest"]["change"], -2 * rows["digest"]["self"])
        self.assertLess(abs(rows["main"]["change"]), rows["digest"]["self"] / 10)
        self.assertIn("no longer inlined", self.run_cli("diff", "--base", "inlined", "cheaper"))

    def test_what_inlining_moved_is_not_coloured(self):
        self.record("inlined", HASH, "-DKIND=inline", "-DSTEP=1")
        self.record("called", HASH, "-DKIND=__attribute__((noipa))", "-DSTEP=1")
        self.record("cheaper", HASH, "-DKIND=__attribute__((noipa))", "-DSTEP=4")

        def colours(view, old, new):
            self.run_cli("export", *view, "-o", "view.svg", "--base", old, new)
            return set(re.findall(r"fill:(rgb.*?\))", (self.directory / "view.svg").read_text()))

        for view in ["heat", "--by", "function"], ["flame"], ["flame", "--bottom-up"]:
            with self.subTest(view):
                quiet = colours(view, "called", "called")
                news = colours(view, "called", "cheaper") - quiet
                news |= colours(view, "cheaper", "called") - quiet
                self.assertTrue(news)
                for runs in ("inlined", "called"), ("called", "inlined"):
                    self.assertEqual(colours(view, *runs) - quiet, set())

    def test_library_code_that_ceased_to_run_was_not_inlined(self):
        source = """#include <string>
#include <unordered_set>
#include <vector>
int main ()
{
  KIND<std::string> seen;
  for (int i = 0; i < 2000; i++)
    seen.ADD ("a name too long to be short " + std::to_string (i));
  return seen.empty ();
}
"""
        self.record("old", source, "-DKIND=std::vector", "-DADD=push_back", file="app.cpp")
        self.record("new", source, "-DKIND=std::unordered_set", "-DADD=insert", file="app.cpp")
        rows = self.rows("--limit", "200", "--base", "old", "new")
        ceased = [name for name in rows if re.search("_M_realloc_|unlink_chunk", name)]
        self.assertTrue(ceased)
        self.assertEqual([name for name in ceased if rows[name]["inlining"]], [])

    def test_growth_names_the_quadratic_line(self):
        self.record("old", SEARCH, "-DN=200")
        self.record("new", SEARCH, "-DN=800")
        runs = "--growth", "4", "--base", "old", "new"
        rows = self.rows(*runs)
        self.assertEqual([round(rows[name]["exponent"], 1) for name in ("known", "make")], [2, 1])
        found = [
            f["line"] for f in self.ask("findings", *runs)["findings"] if f["kind"] == "superlinear"
        ]
        self.assertEqual(found, [4])
        self.assertRegex(
            self.run_cli("diff", *runs),
            "app.c:4 .* It ran 16× as often. "
            "Its loop was entered 4× as often. Its loop makes 4× as many trips",
        )

    def test_moved_lines_are_followed(self):
        lines = [
            "  for (volatile int i = 0; i < 90000; i++);\n",
            "  sink = 1;\n",
            "  sink += 2;\n",
            "  for (volatile int k = 0; k < 30000; k++);\n",
        ]
        for name, body in ("old", lines), ("new", lines[::-1]):
            self.record(name, "volatile int sink;\nint main (void)\n{\n" + "".join(body) + "}\n")
        self.assertEqual(self.ask("diff", "--base", "old", "new")["lines"], [])
        self.run_cli("export", "heat", "--by", "line", "-o", "heat.svg", "--base", "old", "new")
        self.assertNotRegex((self.directory / "heat.svg").read_text(), r">[+−][1-9]\d\.")

    def test_untouched_branches_keep_their_past(self):
        self.record("old", PATHS, "-DEDIT=", file="app.cpp")
        self.record("new", PATHS, '-DEDIT=std::puts("hello")', file="app.cpp")
        for rank in "change", "one-sided":
            self.run_cli(
                "export", "branches", "--rank", rank, "-o", "rows.tsv", "--base", "old", "new"
            )
            with open(self.directory / "rows.tsv") as table:
                rows = [
                    r
                    for r in csv.DictReader(table, delimiter="\t")
                    if r["function"] == "main" and r["executed"] != "0"
                ]
            self.assertGreater(len(rows), 5)
            self.assertEqual(
                [
                    r
                    for r in rows
                    if r["flipped"] == "true" or r["base_executed"] not in ("", "0", r["executed"])
                ],
                [],
            )
            self.assertGreater(
                sum(r["base_executed"] == r["executed"] for r in rows), 0.9 * len(rows)
            )

    def test_a_branch_that_ceases_to_jump_is_flipped(self):
        source = (
            "volatile int sink, limit = LIMIT;\nint main (void)\n{\n"
            "  for (int i = 0; i < 100; i++)\n"
            "    if (i < limit)\n      sink++;\n}\n"
        )
        self.record("never", source, "-DLIMIT=1000", "-O0")
        self.record("always", source, "-DLIMIT=-1", "-O0")
        for old, new in ("never", "always"), ("always", "never"):
            self.run_cli("export", "branches", "-o", "rows.tsv", "--base", old, new)
            with open(self.directory / "rows.tsv") as table:
                self.assertEqual(
                    [
                        (r["function"], r["line"])
                        for r in csv.DictReader(table, delimiter="\t")
                        if r["flipped"] == "true"
                    ],
                    [("main", "5")],
                )

    def test_the_runs_of_a_recording_are_repeats(self):
        self.record("once", SEARCH, "-DN=100")
        self.record("many", SEARCH, "-DN=100", options=("--repeat", "2"))
        report = self.ask("diff", "--base", "once", "many")
        known = next(row for row in report["functions"] if row["name"] == "known")
        self.assertEqual((report["runs"], known["change"], known["called"]), (2, 0, 100))

    def test_copies_of_a_function_are_one_row(self):
        if (
            not shutil.which("perf")
            or subprocess.run(["perf", "record", "-o", "-", "true"], capture_output=True).returncode
        ):
            self.skipTest("needs a perf that may record")
        self.write(
            "spin.h", "static void spin (void) { for (volatile long i = 0; i < 30000000; i++); }\n"
        )
        self.write("other.c", '#include "spin.h"\nvoid other (void) { spin (); }\n')
        self.record(
            "run",
            '#include "spin.h"\nvoid other (void);\nint main (void) { spin (); other (); }\n',
            "-O0",
            "other.c",
            options=("--with", "perf"),
        )
        self.assertEqual(
            [name for name in self.rows("--base", "run", "run") if name.startswith("spin")],
            ["spin"],
        )

    def test_the_gate_refuses_a_run_that_gave_up(self):
        self.record("old", "int main (void) { return 0; }\n")
        self.write("app.c", "int main (void) { return 2; }\n")
        subprocess.run(["gcc", "app.c", "-o", "app"], cwd=self.directory, check=True)
        self.finish(self.start("record", "-o", "new", "--", "./app"), 0, 1, 2)
        self.assertIn("status 0", self.refusal("diff", "--fail-above", "5", "--base", "old", "new"))


if __name__ == "__main__":
    unittest.main()
