"""Inputs that are large enough for each reader to start its threads."""
import gzip
import json
import subprocess

from cli_test import CliTest
from perf_file import PerfFile

MIB = 1 << 20


class ReadersTest(CliTest):
    def self_costs(self, *files):
        rows = self.ask("functions", "--limit", "100000", *files)["functions"]
        return {row["name"]: row["self"] for row in rows if row["self"]}

    def test_callgrind_unpacked_ahead_in_ranges_and_in_batches(self):
        costs = {f"function_{n}": n for n in range(1, 12001)}
        text = "events: Ir\n" + "".join(
            f"fl=/{'folder/' * 40}{cost % 9}.c\nfn={name}\n1 {cost}\n"
            for name, cost in costs.items())
        self.assertGreater(len(text), 3 * MIB)
        files = self.write("a", text), self.write("b", gzip.compress(text.encode(), 1))
        for file in files:
            self.assertEqual(self.self_costs(file), costs)
        self.assertEqual(self.self_costs(*files), {name: 2 * n for name, n in costs.items()})
        self.assertIn("function_12000", self.run_cli("functions", files[0]))

    def test_xdebug_samples_beside_frames_and_findings_side_by_side(self):
        def record(name, line, memory, callees):
            return f"fl=a.php\nfn={name}\n{line} 1 {memory}\n" + "".join(
                f"cfl=a.php\ncfn={callee}\ncalls=1 0 0\n{line} {time} 0\n"
                for callee, time in callees) + "\n"

        leaves = [(f"leaf{n}", 1) for n in range(260)]
        middles = [(f"middle{n}", 261) for n in range(520)]
        below = "".join(record(f"leaf{n}", 10 + n, 9000 * (n == 7), []) for n in range(260))
        path = self.write("xdebug", (
            "version: 1\ncreator: xdebug 3.2.0 (PHP 8.2.0)\ncmd: a.php\npart: 1\n"
            "positions: line\n\nevents: Time_(10ns) Memory_(bytes)\n\n"
            + "".join(below + record(name, 3, 0, leaves) for name, _ in middles)
            + record("{main}", 1, 0, middles) + "summary: 135721 4680000\n\n"))
        rows = self.ask("functions", "--collapse-recursion", "--limit", "1000", path)["functions"]
        self.assertEqual({row["name"]: row["inclusive"] for row in rows},
                         {"{main}": 135721, **dict(middles), **{name: 520 for name, _ in leaves}})
        self.assertIn(("churn", "leaf7"), [(row["kind"], row["function"])
                                           for row in self.ask("findings", path)["findings"]])

    def test_json_split_ahead_and_spans_ordered_by_thread(self):
        text = json.dumps({"traceEvents": [
            {"ph": "X", "pid": 1, "tid": n % 4, "ts": 10 * n, "dur": n % 4 + 1,
             "name": f"span{n % 4}", "args": {"padding": "x" * 10}}
            for n in reversed(range(140000))]})
        self.assertGreater(len(text), 3 * MIB)
        self.assertEqual(self.self_costs(self.write("trace", text)),
                         {f"span{n}": 35000 * (n + 1) * 1000 for n in range(4)})

    def test_folded_lines_taken_apart_ahead(self):
        lines = [f"thread ({n % 3});main; {'outer' * 20}{n % 700} ;leaf{n % 4} 2\n"
                 for n in range(32000)]
        lines[20000] = "no count\n"
        path = self.write("folded", "".join(lines) + "main;cut")
        self.assertGreater(len("".join(lines)), 3 * MIB)
        self.assertEqual(self.self_costs(path),
                         {f"leaf{n}": 16000 - 2 * (n == 0) for n in range(4)})
        self.assertRegex(str(self.ask("info", path)["warnings"]),
                         "line 20001: the line was skipped.*line 32001: the file ends early")

    def test_perf_script_in_ranges(self):
        text = "".join(
            f"app 7 {n + 1}.000000: 3 cycles:\n\t1000 leaf{n % 4}+0x1 (/bin/{'app' * 30})\n\n"
            for n in range(24000))
        self.assertGreater(len(text), 3 * MIB)
        self.assertEqual(self.self_costs(self.write("script", text)),
                         {f"leaf{n}": 18000 for n in range(4)})

    def test_perf_symbols_of_several_objects(self):
        recording = PerfFile()
        for n in range(1, 5):
            library = self.directory / f"lib{n}.so"
            source = self.write(f"{n}.c", f"int work{n} (int x) {{ return x * {n}; }}\n")
            subprocess.run(["cc", "-g", "-O2", "-shared", "-o", library, source], check=True)
            symbols = subprocess.run(["nm", "-P", library], check=True, capture_output=True,
                                     text=True).stdout.split()
            recording.map(n << 32, MIB, library)
            recording.sample([(n << 32) + int(symbols[symbols.index(f"work{n}") + 2], 16)], n, n)
        self.assertEqual(self.self_costs(self.write("perf.data", recording.as_file())),
                         {f"work{n}": n for n in range(1, 5)})
