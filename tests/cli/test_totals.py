"""Totals under merging, hiding and recursion, held to the stacks that they were made from."""
import platform
import random
import shutil
import subprocess
import unittest
from collections import Counter

from cli_test import TOP, CliTest

PROGRAMS = TOP / "tests/cli/programs"


def make_run(seed):
    """Stacks of (function, line) with their costs, in the order of a run."""
    rng = random.Random(seed)
    stacks = []

    def visit(stack, function):
        stacks.append((stack + [(function, rng.randrange(1, 4))], rng.randrange(1, 100)))
        while len(stacks) < 14 and rng.random() < 0.65:
            visit(stack + [(function, rng.randrange(1, 4))], f"f{rng.randrange(4)}")

    visit([], "main")
    return stacks


def as_callgrind(stacks, levels):
    def name(stack):
        function = stack[-1][0]
        return function + ("'2" if levels and function in dict(stack[:-1]) else "")

    text = "version: 1\ncreator: callgrind-3.19.0\nevents: Ir\nfl=a.c\n"
    for stack, cost in stacks:
        text += f"fn={name(stack)}\n{stack[-1][1]} {cost}\n"
        for depth in range(1, len(stack)):
            text += (
                f"fn={name(stack[:depth])}\ncfn={name(stack[:depth + 1])}\ncalls=1 1\n"
                f"{stack[depth - 1][1]} {cost}\n"
            )
    return text + f"totals: {sum(cost for _, cost in stacks)}\n"


def as_folded(stacks):
    return "".join(
        ";".join(f"{function} (a.c:{line})" for function, line in stack) + f" {cost}\n"
        for stack, cost in stacks
    )


def count_once(stacks, field):
    totals = Counter()
    for stack, cost in stacks:
        for key in {frame[field] for frame in stack}:
            totals[key] += cost
    return totals


class TotalsTest(CliTest):
    def functions(self, *arguments):
        return {row["name"]: row for row in self.ask("functions", *arguments)["functions"]}

    def assert_true_or_marked(self, row, truth):
        (self.assertLessEqual if row["lower_bound"] else self.assertEqual)(
            row["inclusive"], truth, row
        )

    def test_merged_totals_are_exact_whatever_is_hidden(self):
        for seed in range(60):
            stacks = make_run(seed)
            text = as_callgrind(stacks, levels=True)
            path = self.write("run.out", text)
            for hiding in [], ["--hide-function", "f0", "--hide-function", "f1"]:
                for name, row in self.functions("--merge-contexts", *hiding, path).items():
                    self.assert_true_or_marked(row, count_once(stacks, 0)[name])
                    self.assertFalse(row["lower_bound"] and "'2" in text, seed)

    def test_hiding_changes_no_total(self):
        for seed in range(40):
            path = self.write("run.out", as_callgrind(make_run(seed), levels=False))
            whole = self.functions(path)
            for name, row in self.functions("--hide-function", "f2", path).items():
                if not (row["lower_bound"] and row["inclusive"] == row["self"]):
                    self.assertEqual(row["inclusive"], whole[name]["inclusive"], seed)

    def test_a_line_counts_a_sample_once(self):
        for seed in range(40):
            stacks = make_run(seed)
            truth = count_once(stacks, 1)
            rows = self.ask("lines", "--with-calls", self.write("run", as_folded(stacks)))["lines"]
            self.assertEqual({row["line"]: row["inclusive"] for row in rows}, truth)
            for options in [], ["--merge-contexts"], ["--hide-function", "f1"]:
                path = self.write("run.out", as_callgrind(stacks, levels=seed % 2))
                for row in self.ask("lines", "--with-calls", *options, path)["lines"]:
                    self.assert_true_or_marked(row, truth[row["line"]])

    def test_source_counts_a_closure_on_its_callers_line_once(self):
        self.write("a.py", "def main():\n  sort(key=lambda x: x)\n")
        path = self.write(
            "run", "main (a.py:2);<lambda> (a.py:2) 7\nmain (a.py:2) 1\nmain (a.py:1) 9\n"
        )
        self.run_cli("export", "source", "--function", "main", "-o", "rows.tsv", path)
        header, *rows = [
            line.split("\t") for line in (self.directory / "rows.tsv").read_text().splitlines()
        ]
        self.assertEqual([row[header.index("inclusive")] for row in rows], ["9", "8"])

    def test_hiding_a_hub_stays_small(self):
        count = 30000
        text = "events: Ir\nob=/app\n"
        text += "".join(
            f"fn=caller{i}\n1 1\ncob=/usr/lib/libs.so\ncfn=emit\ncalls=1 1\n2 110\n"
            f"fn=handler{i}\n1 100\n"
            for i in range(count)
        )
        text += f"ob=/usr/lib/libs.so\nfn=emit\n1 {10 * count}\n"
        text += "".join(f"cob=/app\ncfn=handler{i}\ncalls=1 1\n2 100\n" for i in range(count))
        rows = self.functions("--hide-system", self.write("hub.out", text))
        self.assertNotIn("emit", rows)
        self.assertEqual((rows["caller7"]["self"], rows["caller7"]["inclusive"]), (11, 111))

    def test_a_gate_fails_on_a_cut_run(self):
        whole = "creator: callgrind-3.19.0\nevents: Ir\nfn=a\n1 10\nfn=b\n1 90\ntotals: 100\n"
        self.write("whole", whole)
        self.write("cut", whole[: whole.index("fn=b")])
        self.run_cli(
            "diff", "--fail-above", "1", "--base", "whole", "whole", self.write("empty", "")
        )
        for before, after in ("whole", "cut"), ("cut", "whole"):
            self.assertIn(
                "missing from cut",
                self.refusal("diff", "--fail-above", "1", "--base", before, after),
            )

    def test_few_samples_make_nothing_new_or_gone(self):
        self.write("before", "main;work 500\nmain;rare 1\nmain;old 40\n")
        self.write("after", "main;work 500\nmain;seldom 2\nmain;fresh 40\n")
        rows = self.ask("diff", "--base", "before", "after")["functions"]
        self.assertEqual(
            {row["name"]: row["status"] for row in rows if row["status"]},
            {"old": "vanished", "fresh": "new"},
        )

    def test_off_cpu_sums_are_on_no_time_axis(self):
        sample = "app 7 {}: {} {}:\n\t1100 {} (/app)\n\n"
        path = self.write(
            "run",
            sample.format("18446744069.414584", 500, "offcpu-time", "wait")
            + sample.format("5.000000", 1, "cpu-clock", "work")
            + sample.format("5.002000", 1, "cpu-clock", "work"),
        )
        info = self.ask("info", path)
        self.assertLess(info["duration_ns"], 3_000_000)
        self.assertEqual(info["totals"]["offcpu-time"], 500)
        self.assertEqual(self.ask("info", "--to", "1", path)["totals"]["offcpu-time"], 0)
        self.assertIn("Duration: 1.00", self.run_cli("info", "--to", "1", path))

    def test_a_built_in_leads_to_its_calling_line(self):
        self.write("a.php", "<?php\nwork();\nusort($a);\n")
        path = self.write(
            "run",
            "creator: xdebug 3.2.0\nevents: Time_(10ns) Memory_(bytes)\n"
            "fl=php:internal\nfn=php::usort\n3 90 0\nfl=a.php\nfn={main}\n1 95 8\n"
            "cfl=php:internal\ncfn=php::usort\ncalls=1 0 0\n3 90 0\nsummary: 185 4000\n",
        )
        messages = self.finish(
            self.start("export", "source", "--function", "php::usort", "-o", "o.tsv", path)
        )[1]
        self.assertIn("php::usort is built in", messages)
        self.assertIn("usort($a);", (self.directory / "o.tsv").read_text())
        self.assertRegex(self.run_cli("info", path), "(?s)Xdebug 3.2.0.*Memory growth")

    def test_the_flame_graph_keeps_to_its_limit(self):
        path = self.write("run", ";".join("abcdefgh") + " 1\n")
        heights = []
        for options in ["--limit", "2"], ["--limit", "5"], []:
            self.run_cli("export", "flame", *options, "-o", "flame.png", path)
            heights.append(
                int.from_bytes((self.directory / "flame.png").read_bytes()[20:24], "big")
            )
        self.assertEqual(heights, sorted(set(heights)))


@unittest.skipUnless(
    platform.machine() == "x86_64" and shutil.which("valgrind"), "needs valgrind on x86-64"
)
class RecordedTotalsTest(CliTest):
    def record(self, program, *options, arguments=()):
        for command in (
            ["gcc", "-O2", "-g", PROGRAMS / program, "-o", "program"],
            [
                "valgrind",
                "--tool=callgrind",
                "--callgrind-out-file=run.out",
                *options,
                "./program",
                *arguments,
            ],
        ):
            subprocess.run(command, cwd=self.directory, check=True, capture_output=True)
        return "run.out"

    def test_a_callback_keeps_what_valgrind_collects_inside_it(self):
        truth = self.ask("info", self.record("nested-qsort.c", "--toggle-collect=by_median"))[
            "totals"
        ]["Ir"]
        rows = self.ask(
            "functions", "--merge-contexts", "--hide-system", self.record("nested-qsort.c")
        )
        row = next(row for row in rows["functions"] if row["name"] == "by_median")
        self.assertEqual((row["inclusive"], row["lower_bound"]), (truth, False))

    def test_the_branch_finding_knows_indirect_jumps(self):
        path = self.record(
            "vm.c", "--dump-instr=yes", "--collect-jumps=yes", "--branch-sim=yes", arguments=["300"]
        )
        finding = next(
            each
            for each in self.ask("findings", path)["findings"]
            if each["kind"] == "unpredictable-branch"
        )
        self.assertIn("indirect jump", finding["message"])
        self.assertIn("switch", (PROGRAMS / "vm.c").read_text().splitlines()[finding["line"] - 1])
