"""A pack shows what its files showed, once they, the binaries and the sources are gone."""
import json
import shutil
import subprocess

from cli_test import SEEDS, TOP, CliTest

SIDE_FILES = {"classes", "formulas", "maps", "oby", "remarks", "source-maps", "symbols"}
VIEWS = [
    ["info", "--json"],
    ["functions", "--json"],
    ["calls", "--json"],
    ["lines", "--json"],
    ["branches", "--json"],
    ["instructions", "--json"],
    ["blocks", "--json"],
    ["loops", "--json"],
    ["tree", "--json"],
    ["heat", "--json"],
    ["heat", "--json", "--per", "time"],
    ["findings", "--json"],
    ["functions", "--json", "--from", "1", "--to", "40"],
    ["export", "source", "-o", "-"],
]
INLINED_VIEWS = [
    [*view, "--json", "--show-inlined", shown]
    for view in (["lines"], ["tree"], ["instructions"], ["instructions", "--function", "main"])
    for shown in ("all", "none")
]


class SameFigures(CliTest):
    maxDiff = None

    def setUp(self):
        super().setUp()
        self.here = self.directory / "here"
        self.here.mkdir()

    def tool(self, *command):
        if not shutil.which(command[0]):
            self.skipTest(f"needs {command[0]}")
        subprocess.run(command, cwd=self.here, check=True, capture_output=True)

    def look(self, path, views):
        seen = {}
        for view in views:
            child = self.start(*view, path)
            output = self.finish(child, 0, 1, 2)[0].replace(path.name, "FILE")
            if view[0] == "info" and output:
                output = json.loads(output)
                output.pop("files", None)
            seen[" ".join(view)] = child.returncode, output
        return seen

    def check(self, path, views=VIEWS):
        before = self.look(path, views)
        pack = self.directory / "shared" / path.name
        pack.parent.mkdir(exist_ok=True)
        self.run_cli("pack", "-o", pack, path)
        shutil.rmtree(self.here, ignore_errors=True)
        after = self.look(pack, views)
        for view in before:
            self.assertEqual(after[view], before[view], view)
        return after

    def test_every_format(self):
        seeds = [path for path in sorted(SEEDS.glob("*/*")) if path.parent.name not in SIDE_FILES]
        self.assertGreater(len(seeds), 30)
        for seed in seeds:
            with self.subTest(seed=str(seed.relative_to(SEEDS))):
                self.assertEqual(self.check(seed)["functions --json"][0], 0)

    def build_roster(self):
        shutil.copy(TOP / "tests/source/fixtures/roster.cpp", self.here)
        self.tool("g++", "-O2", "-g", "roster.cpp", "-o", "roster")

    def check_roster(self):
        seen = self.check(self.here / "run", VIEWS + INLINED_VIEWS)
        rows = json.loads(seen["instructions --json"][1])["instructions"]
        self.assertTrue(rows and all(row["text"] for row in rows))
        self.assertIn("guilty", seen["export source -o -"][1])

    def test_callgrind_with_inlined_lines(self):
        self.build_roster()
        self.tool("valgrind", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes",
                  "--separate-callers=2", "--callgrind-out-file=run", "./roster", "3000")
        self.check_roster()

    def test_perf_with_copied_stacks(self):
        self.build_roster()
        try:
            self.tool("perf", "record", "-N", "-e", "cpu-clock:u", "-F", "999", "--call-graph",
                      "dwarf", "-o", "run", "./roster", "400000")
        except subprocess.CalledProcessError as error:
            self.skipTest(f"perf may not record here: {error.stderr}")
        self.check_roster()

    def test_repeats_of_several_processes(self):
        (self.here / "twice.c").write_text(
            "#include <sys/wait.h>\n#include <unistd.h>\nvolatile int sink;\n"
            "int main (void) { fork (); for (int i = 0; i < 99999; i++) sink++; wait (0); }\n"
        )
        self.tool("gcc", "-g", "twice.c", "-o", "twice")
        self.run_cli("record", "--with", "callgrind", "--repeat", "2", "-o", "here/run", "--",
                     self.here / "twice")
        run, pack = self.here / "run", self.directory / "shared/run"
        compared = self.ask("diff", "--base", run, run)
        self.assertIn("sink++", self.check(run)["export source -o -"][1])
        self.assertEqual(self.ask("diff", "--base", pack, pack), compared)

    def test_an_unoptimized_build_without_addresses(self):
        shutil.copy(TOP / "tests/source/fixtures/roster.cpp", self.here)
        self.tool("g++", "-O0", "-g", "roster.cpp", "-o", "roster")
        self.tool("valgrind", "--tool=callgrind", "--callgrind-out-file=run", "./roster", "3000")
        self.assertIn("unoptimized-build", self.check(self.here / "run")["findings --json"][1])

    def test_remarks_of_the_build(self):
        (self.here / "sum.c").write_text(
            "float all[9999];\nint main (void) {\n  float sum = 0;\n"
            "  for (int n = 0; n < 99; n++)\n"
            "    for (int i = 1; i < 9999; i++) sum += all[i] = all[i - 1] * sum + n;\n"
            "  return sum == 7;\n}\n"
        )
        self.finish(self.start(
            "record", "--with", "callgrind", "-o", "here/run", "--build",
            "gcc -g -O3 -fopt-info-vec-missed here/sum.c -o here/sum", "--", "here/sum"))
        self.assertIn("not vectorized", self.check(self.here / "run")["export source -o -"][1])

    def test_a_file_that_holds_a_comparison(self):
        both = self.write("both.folded", "main;a 5 9\nmain;b 7 2\n")
        self.run_cli("pack", "-o", "both.zip", both)
        self.assertEqual(self.ask("diff", "both.zip"), self.ask("diff", both))

    def test_packs_add_up_as_their_files_do(self):
        files = [SEEDS / "pstats/old.prof", SEEDS / "pstats/new.prof"]
        for name, path in zip(["a.zip", "b.zip"], files):
            self.run_cli("pack", "-o", name, path)
        self.assertEqual(self.ask("functions", "a.zip", "b.zip"), self.ask("functions", *files))
        self.run_cli("pack", "-o", "c.zip", SEEDS / "folded/stacks.folded")
        self.assertIn("different kinds", self.refusal("functions", "a.zip", "c.zip"))
