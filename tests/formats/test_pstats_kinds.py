"""The files of Python's other profilers, and stated totals after a conversion."""
import marshal
import pstats
import subprocess
import sys

from cli_test import CliTest

MS = 1000000


class PstatsKinds(CliTest):
    def record(self, module):
        self.write("walk.py", "def odd(n): return n in {1j, ...} or n and even(n - 1)\n"
                              "def even(n): return n and odd(n - 1)\n"
                              "def walk():\n  for i in range(30): even(i)\nwalk()\n")
        subprocess.run([sys.executable, "-m", module, "-o", "run", "walk.py"], cwd=self.directory,
                       check=True, capture_output=True)

    def costs(self, *files):
        return {row["name"]: (row["called"], row["self"], row["inclusive"])
                for row in self.ask("functions", *files)["functions"]}

    def test_the_module_profile(self):
        self.record("profile")
        ours = self.costs("run")
        for (file, _, name), figures in pstats.Stats(str(self.directory / "run")).stats.items():
            if file == "walk.py":
                self.assertEqual(ours[name][0], figures[1])
                self.assertAlmostEqual(ours[name][1], figures[2] * 1e9, delta=1)
        self.assertNotIn("damaged", str(self.ask("info", "run")["warnings"]))
        call, = (row for row in self.ask("calls", "run")["calls"] if row["callee"] == "walk")
        self.assertAlmostEqual(call["inclusive"], ours["walk"][2], delta=10)

    def test_hidden_imports_cost_the_module_though_exec_runs_both(self):
        run, script, library = ("~", 0, "<built-in method builtins.exec>"), \
            ("job.py", 1, "<module>"), ("/usr/lib/python3.11/ssl.py", 1, "load")
        self.write("run", marshal.dumps({
            run: (1, 2, .008, .010, {library: (1, 1, .008, .008)}),
            script: (1, 1, .001, .010, {run: (1, 1, .001, .010)}),
            library: (1, 1, .001, .009, {script: (1, 1, .001, .009)})}))
        self.assertEqual(self.costs("--hide-system", "run")["<module>"][1:], (10 * MS, 10 * MS))

    def test_a_rounded_call_stays_with_its_hidden_callers_caller(self):
        main, wrap, work = (("job.py", 1, name) for name in ("main", "wrap", "work"))
        self.write("run", marshal.dumps({
            main: (1, 1, 0., .999, {}), wrap: (1, 1, 0., .999, {main: (1, 1, 0., .999)}),
            work: (1, 1, 1., 1., {wrap: (1, 1, 1., 1.)})}))
        self.assertIn(("main", "work"), [(row["caller"], row["callee"]) for row in self.ask(
            "calls", "--hide-function=wrap", "run")["calls"]])

    def test_the_sampler_lists_lines(self):
        main = ("job.py", 9, "main")
        self.write("run", marshal.dumps({
            ("__sampled__",): True, ("job.py", 2, "mix"): (3, 3, .003, .003, {main: 3}),
            ("job.py", 3, "mix"): (5, 5, .005, .005, {main: 5}), main: (1, 9, .001, .009, {})}))
        self.assertEqual({name: costs[1:] for name, costs in self.costs("run").items()},
                         {"mix": (8 * MS, 8 * MS), "main": (MS, 9 * MS)})
        self.assertEqual({row["line"]: row["self"] for row in self.ask("lines", "run")["lines"]},
                         {2: 3 * MS, 3: 5 * MS, 9: MS})
        self.assertEqual(self.ask("info", "run")["warnings"], [])

    def test_conversion_keeps_the_stated_totals(self):
        self.record("cProfile")
        self.write("again", (self.directory / "run").read_bytes())
        self.run_cli("convert", "-o", "one.out", "run")
        self.run_cli("convert", "--flat", "-o", "flat.out", "run", "again")
        self.assertEqual(self.costs("one.out"), self.costs("run"))
        self.assertEqual(self.costs("flat.out"), self.costs("run", "again"))
        lines = (self.directory / "one.out").read_text().splitlines(keepends=True)
        for name in ("bare", "bare2"):
            self.write(name, "".join(line for line in lines if "# stated" not in line))
        self.assertEqual(self.costs("one.out", "bare"), self.costs("bare2", "bare"))
