"""What the recorded binary adds to perf's output: the lines of calls, and overloads."""
import csv
import shutil
import subprocess
import unittest

from cli_test import TOP, CliTest

SOURCE = TOP / "tests/perf/fixtures/namesakes.cpp"


@unittest.skipUnless(all(map(shutil.which, ("g++", "perf", "addr2line", "nm"))),
                     "needs g++, perf and the binutils")
class RecordedBinaries(CliTest):
    def tool(self, *command):
        return subprocess.run(command, cwd=self.directory, check=True, text=True,
                              capture_output=True).stdout

    def record(self, compiling, recording):
        self.tool("g++", "-g", *compiling, SOURCE, "-o", "program")
        try:
            self.tool("perf", "record", "--no-buildid-cache", "-e", "cpu-clock:u", "-F", "997",
                      *recording, "-o", "perf.data", "./program")
        except subprocess.CalledProcessError as error:
            self.skipTest(f"perf may not record here: {error.stderr}")

    def cost_by_statement(self):
        self.run_cli("export", "source", "--function", "main", "-o", "main.tsv", "perf.data")
        with open(self.directory / "main.tsv") as rows:
            return {row["text"].strip(): int(row["inclusive"]) - int(row["self"]) for row in
                    csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)}

    def test_calls_stand_on_their_own_lines(self):
        for compiling, recording in [([], ["-g"]), (["-no-pie"], ["-g"]),
                                     ([], ["--call-graph=dwarf"])]:
            with self.subTest(compiling + recording):
                self.record(compiling, recording)
                calls = {row["callee"]: row["inclusive"] for row in
                         self.ask("calls", "--function", "main", "perf.data")["calls"]}
                costs = self.cost_by_statement()
                self.assertEqual(costs["work (100000000);"], calls["work(int)"])
                self.assertEqual(costs["work (50000000.0);"], calls["work(double)"])

    def test_text_claims_no_line_for_a_call(self):
        self.record([], ["-g"])
        self.write("perf.txt", self.tool("perf", "script", "-F", "+srcline"))
        self.assertIn("Calls from main to work", self.run_cli("findings", "perf.txt"))
        self.assertIn("Calls from namesakes.cpp:", self.run_cli("findings", "perf.data"))

    def test_overloads_cost_what_perf_reports(self):
        for recording in (["-g"], []):
            with self.subTest(recording):
                self.record(["-O2"], recording)
                report = self.tool("perf", "report", "--stdio", "--no-children", "-g", "none",
                                   "-s", "sym", "--show-total-period")
                theirs = [int(line.split()[1]) for line in report.splitlines()
                          if "[.] work" in line]
                ours = {row["name"]: row["self"]
                        for row in self.ask("functions", "perf.data")["functions"]}
                self.assertCountEqual([ours["work(int)"], ours["work(double)"]], theirs)
