"""Fresh recordings, and what their binaries tell."""
import csv
import shutil
import subprocess
import unittest

from cli_test import TOP, CliTest

SOURCE = TOP / "tests/perf/fixtures/namesakes.cpp"


@unittest.skipUnless(
    all(map(shutil.which, ("g++", "perf", "addr2line", "nm"))), "needs g++, perf and the binutils"
)
class RecordedBinaries(CliTest):
    def tool(self, *command):
        return subprocess.run(
            command, cwd=self.directory, check=True, text=True, capture_output=True
        ).stdout

    def record(self, compiling, recording):
        self.tool("g++", "-g", *compiling, SOURCE, "-o", "program")
        self.run_perf(recording)

    def run_perf(self, recording, command=("./program",)):
        try:
            self.tool(
                "perf",
                "record",
                "--no-buildid-cache",
                "-e",
                "cpu-clock:u",
                "-F",
                "997",
                *recording,
                "-o",
                "perf.data",
                *command,
            )
        except subprocess.CalledProcessError as error:
            self.skipTest(f"perf may not record here: {error.stderr}")

    def cost_by_statement(self):
        self.run_cli("export", "source", "--function", "main", "-o", "main.tsv", "perf.data")
        with open(self.directory / "main.tsv") as rows:
            return {
                row["text"].strip(): int(row["inclusive"]) - int(row["self"])
                for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)
            }

    def test_calls_stand_on_their_own_lines(self):
        for compiling, recording in [
            ([], ["-g"]),
            (["-no-pie"], ["-g"]),
            ([], ["--call-graph=dwarf"]),
        ]:
            with self.subTest(compiling + recording):
                self.record(compiling, recording)
                calls = {
                    row["callee"]: row["inclusive"]
                    for row in self.ask("calls", "--function", "main", "perf.data")["calls"]
                }
                costs = self.cost_by_statement()
                self.assertEqual(costs["work (100000000);"], calls["work(int)"])
                self.assertEqual(costs["work (50000000.0);"], calls["work(double)"])

    def test_text_claims_no_line_for_a_call(self):
        self.record([], ["-g"])
        self.write("perf.txt", self.tool("perf", "script", "-F", "+srcline"))
        self.assertIn("Calls from main to work", self.run_cli("findings", "--json", "perf.txt"))
        self.assertIn("Calls from namesakes.cpp:", self.run_cli("findings", "--json", "perf.data"))

    def test_overloads_cost_what_perf_reports(self):
        for recording in (["-g"], []):
            with self.subTest(recording):
                self.record(["-O2"], recording)
                report = self.tool(
                    "perf",
                    "report",
                    "--stdio",
                    "--no-children",
                    "-g",
                    "none",
                    "-s",
                    "sym",
                    "--show-total-period",
                )
                theirs = [
                    int(line.split()[1]) for line in report.splitlines() if "[.] work" in line
                ]
                ours = {
                    row["name"]: row["self"]
                    for row in self.ask("functions", "perf.data")["functions"]
                }
                self.assertCountEqual([ours["work(int)"], ours["work(double)"]], theirs)

    def test_compressed_and_threaded_recordings(self):
        for recording in (["-z", "-g"], ["--threads", "-g"]):
            with self.subTest(recording):
                self.record(["-O2"], recording)
                periods = self.tool("perf", "script", "-F", "period", "-G")
                self.assertEqual(
                    self.ask("functions", "perf.data")["total"], sum(map(int, periods.split()))
                )
                self.tool("rm", "-rf", "perf.data", "perf.data.old")

    def test_a_deep_stack_is_whole_and_static_namesakes_stay_apart(self):
        helper = (
            "static __attribute__((noinline)) void helper (void) {{ {} }}\n"
            "void {} (void) {{ helper (); sink++; }}\n"
        )
        head = "extern volatile long sink; void b (void);\n"
        self.write("a.c", head + helper.format("b (); sink++;", "a"))
        self.write("b.c", head + helper.format("for (long i = 0; i < 2e8; i++) sink += i;", "b"))
        self.write(
            "m.c",
            "volatile long sink; void a (void);\n"
            "void down (int n) { if (n) down (n - 1); else a (); sink++; }\n"
            "int main (void) { down (150); }\n",
        )
        self.tool("gcc", "-g", "-O1", "-flto", "-fno-inline", "a.c", "b.c", "m.c", "-o", "program")
        self.run_perf(["--call-graph=dwarf"])
        answer = self.ask("functions", "perf.data")
        rows = {
            (row["name"].split(".")[0], (row["file"] or "")[-3:]): row
            for row in answer["functions"]
        }
        self.assertGreater(rows["main", "m.c"]["inclusive"], 0.9 * answer["total"])
        self.assertGreater(rows["helper", "b.c"]["self"], 0.9 * answer["total"])
        self.assertFalse(rows["helper", "a.c"]["in_cycle"])

    def test_another_build_is_never_used(self):
        self.record(["-O2"], [])
        self.tool("g++", "-g", "-O1", SOURCE, "-o", "program")
        output, messages = self.finish(self.start("functions", "perf.data"))
        self.assertNotIn("work", output)
        self.assertIn("not the build that was recorded", messages)

    def test_a_build_made_during_the_run_is_never_used(self):
        for recording in ([], ["-z"]):
            with self.subTest(recording):
                self.tool("g++", "-g", "-O2", SOURCE, "-o", "program")
                self.run_perf(
                    recording, ("sh", "-c", './program; g++ -g -O1 "$0" -o program', SOURCE)
                )
                rows = self.ask("functions", "perf.data")["functions"]
                self.assertEqual(
                    [row["name"] for row in rows if (row["object"] or "").endswith("/program")],
                    ["[unknown]"],
                )
