"""What `diff` says of simulated and made-up runs, whose true difference is known."""
import collections
import json
import random
import unittest

from cli_test import CliTest

WEIGHTS = [1 / (rank + 3) for rank in range(200)]


def rows(report):
    return {row["name"]: row for row in report["functions"]}


def news(report):
    return [row["name"] for row in report["functions"] if row["significant"]]


class VerdictTest(CliTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(26)

    def sample(self, name, samples, first=1, period=1):
        weights = [WEIGHTS[0] * first, *WEIGHTS[1:]]
        mean = samples * sum(weights) / sum(WEIGHTS)
        counts = collections.Counter(
            self.random.choices(
                range(len(weights)), weights, k=round(self.random.gauss(mean, mean**0.5))
            )
        )
        return self.write(name, "".join(f"main;step{i} {n * period}\n" for i, n in counts.items()))

    def gate(self, *arguments):
        child = self.start("diff", "--fail-above", "2", *arguments)
        self.finish(child, 0, 3)
        return child.returncode

    def test_no_change_is_no_news(self):
        for period in 1, 250000:
            for _ in range(5):
                runs = (
                    "--base",
                    self.sample("old", 2000, 1, period),
                    self.sample("new", 2000, 1, period),
                )
                report = self.ask("diff", *runs)
                self.assertIn(report["verdict"], ("unclear", "same"))
                self.assertLessEqual(abs(report["total"] - report["base_total"]), report["noise"])
                self.assertEqual((news(report), self.gate(*runs)), ([], 0))

    def test_a_slightly_slower_machine_is_no_news(self):
        runs = "--base", self.sample("old", 200000), self.sample("new", 212000)
        report = self.ask("diff", *runs)
        self.assertEqual((report["verdict"], news(report)), ("unclear", []))
        text = self.run_cli("diff", "--markdown", *runs)
        self.assertRegex(text, "^No clear change")
        self.assertIn("One run a side", text)

    def test_one_function_is_found_and_fails_the_gate(self):
        runs = "--base", self.sample("old", 20000), self.sample("new", 20000, first=2)
        report = self.ask("diff", *runs)
        self.assertEqual(
            (report["verdict"], news(report), self.gate(*runs)), ("grew", ["step0"], 3)
        )
        self.assertNotIn("step1", self.run_cli("diff", *runs))

    def test_heavy_samples_count_for_less(self):
        def write(name, n, period):
            samples = [("a", period)] * n + [("b", 1000), ("c", 1000)] * 500
            return self.write(
                name,
                "".join(
                    f"app 1 {10 + i / 1000:.6f}: {weight} cycles:\n\t1000 {function} (/app)\n\n"
                    for i, (function, weight) in enumerate(samples)
                ),
            )

        self.assertEqual(
            news(self.ask("diff", "--base", write("a", 100, 1000), write("b", 400, 1000))), ["a"]
        )
        self.assertEqual(
            news(self.ask("diff", "--base", write("a", 1, 100000), write("b", 4, 100000))), []
        )

    def test_sampled_time_has_the_noise_of_its_samples(self):
        def write(name, n):
            samples = [2] * n + [3, 4] * 100
            nodes = [
                {
                    "id": i + 1,
                    "callFrame": {"functionName": f, "url": "a.js", "lineNumber": i},
                    "children": [] if i else [2, 3, 4],
                }
                for i, f in enumerate(["(root)", "a", "b", "c"])
            ]
            return self.write(
                name,
                json.dumps(
                    {
                        "nodes": nodes,
                        "startTime": 0,
                        "endTime": 1000 * (len(samples) + 1),
                        "samples": samples,
                        "timeDeltas": [1000] * len(samples),
                    }
                ),
            )

        self.assertEqual(news(self.ask("diff", "--base", write("a", 5), write("b", 15))), [])
        self.assertEqual(news(self.ask("diff", "--base", write("a", 5), write("b", 80))), ["a"])

    def test_repeats_give_means_and_their_spread(self):
        def compare(old, new):
            files = [
                self.write(f"run{i}", f"events: Ir\nfn=steady\n1 500\nfn=f\n1 {cost}\n")
                for i, cost in enumerate(old + new)
            ]
            return self.ask(
                "diff", "--repeats", *(f"--base={files.pop(0)}" for _ in old), *files
            )

        report = compare([90, 100, 110], [110, 120, 130, 120])
        self.assertEqual(
            (report["base_total"], report["total"], report["base_runs"], report["runs"]),
            (600, 620, 3, 4),
        )
        # Student's t for 5 degrees is 4.032, and the pooled variance 80.
        self.assertEqual(report["noise"], round(4.032 * (80 * (1 / 3 + 1 / 4)) ** 0.5))
        self.assertEqual(
            (report["verdict"], news(report), rows(report)["f"]["change"]), ("unclear", [], 20)
        )
        report = compare([99, 100, 101], [119, 120, 121])
        self.assertEqual((report["verdict"], news(report)), ("grew", ["f"]))

    def test_exact_counts_stay_exact(self):
        old, new = (
            self.write(f"run{cost}", f"events: Ir D1mr\nfn=f\n1 {cost} {misses}\n")
            for cost, misses in ((2**60, 2**55), (2**60 + 1, 2**50))
        )
        report = self.ask("diff", "--base", old, new)
        self.assertEqual((report["verdict"], report["noise"], news(report)), ("grew", 0, ["f"]))
        self.assertEqual(self.ask("diff", "--base", new, old)["functions"][0]["change"], -1)
        self.assertIn(("D1mr", "fell"), [(e["name"], e["verdict"]) for e in report["events"]])
        self.assertIsNone(report["elapsed"])
        self.assertRegex(self.run_cli("diff", "--base", old, new), "^[^\n]*misses: down from")
        self.assertEqual(self.ask("diff", "--base", old, old)["verdict"], "same")

    def test_moved_code_without_a_name_and_clones_are_not_new(self):
        def write(name, *functions):
            return self.write(
                name,
                "events: Ir\nob=app\nfl=a.c\n"
                + "".join(
                    f"fn={function}\n1 {100 * (i + 1)}\n" for i, function in enumerate(functions)
                ),
            )

        report = self.ask(
            "diff",
            "--base",
            write("old", "0x0000000000001020", "0x0000000000001130", "parse"),
            write("new", "0x0000000000001040", "0x0000000000001150", "parse.constprop.0"),
        )
        self.assertEqual(
            {(row["status"], row["change"]) for row in report["functions"]}, {(None, 0)}
        )

    def test_a_changed_count_is_traced_to_its_first_caller(self):
        def write(name, n, each):
            return self.write(
                name,
                f"""events: Ir
fl=a.c
fn=main
1 10
cfn=batch
calls=1 5
2 {n * (1 + 2 * each)}
fn=batch
cfn=item
calls={n} 8
6 {n * (1 + 2 * each)}
fn=item
8 {n}
cfn=leaf
calls={2 * n} 11
9 {2 * n * each}
fn=leaf
11 {2 * n * each}
""",
            )

        runs = "--base", write("old", 100, 100), write("new", 400, 70)
        self.assertIn(
            "leaf ran 4× as often. Each call costs 30 % less. "
            "The count first changes where batch calls item, at a.c:6.",
            self.run_cli("diff", *runs).replace("\xa0", " "),
        )
        leaf = rows(self.ask("diff", "--growth", "2", *runs))["leaf"]
        self.assertEqual(
            (leaf["base_called"], leaf["called"], round(leaf["exponent"], 2)), (200, 800, 1.49)
        )
        found = [
            f
            for f in self.ask("findings", "--growth", "2", *runs)["findings"]
            if f["kind"] == "superlinear"
        ]
        self.assertEqual([(f["function"], f["line"]) for f in found], [("batch", 6)])

    def test_within_one_run(self):
        def name(thread, time):
            return "spike" if thread == 2 and 2000 <= time < 2500 else "ab"[time % 2]

        run = self.write(
            "run",
            "".join(
                f"w{thread} 1/{thread} {10 + time / 1000:.6f}: 1000000 cpu-clock:\n"
                f"\t1000 {name(thread, time)} (/app)\n\n"
                for time in range(3000)
                for thread in (1, 2)
            ),
        )
        first, second = (
            t["name"] for t in sorted(self.ask("info", run)["threads"], key=lambda t: t["name"])
        )
        report = self.ask("diff", "--thread", second, "--base-thread", first, run)
        self.assertEqual((news(report), rows(report)["spike"]["status"]), (["spike"], "new"))
        # Ranges of different lengths are compared by their rates.
        report = self.ask(
            "diff", "--from", "500", "--to", "1000", "--base-from", "1000", "--base-to", "2000", run
        )
        self.assertEqual((report["verdict"], news(report)), ("same", []))
        report = self.ask("diff", "--from", "2000", "--to", "2500", "--base-to", "2000", run)
        self.assertEqual((news(report)[0], report["functions"][0]["change"]), ("spike", 500000000))

    def test_one_sample_of_v8_makes_no_function_gone(self):
        def write(name, samples):
            nodes = [
                {"id": i, "callFrame": {"functionName": function, "url": "file:///app.js"}}
                for i, function in enumerate(["(root)", "work", "rare", "common"], 1)
            ]
            nodes[0]["children"] = sorted(set(samples))
            profile = {
                "nodes": [node for node in nodes if node["id"] in (1, *samples)],
                "startTime": 0,
                "endTime": 1000 * len(samples) + 1000,
                "samples": samples,
                "timeDeltas": [1000] * len(samples),
            }
            return self.write(name, json.dumps(profile))

        runs = write("old", [3] + [4] * 50 + [2] * 200), write("new", [2] * 200)
        found = rows(self.ask("diff", "--base", *runs))
        self.assertEqual((found["rare"]["status"], found["common"]["status"]), (None, "vanished"))

    def sorter(self, name, library, callback, line):
        """main calls qsort on line 5, which calls a comparison that stands on LINE."""
        return self.write(
            name,
            f"""events: Ir
ob=app
fl=app.c
fn=main
5 1000
cob=/usr/lib/libc.so.6
cfi=/usr/src/qsort.c
cfn=qsort
calls=1 1
5 {library + callback}
fn=compare
{line} {callback}
ob=/usr/lib/libc.so.6
fl=/usr/src/qsort.c
fn=qsort
1 {library}
cob=app
cfi=app.c
cfn=compare
calls=10 {line}
1 {callback}
""",
        )

    def test_a_callback_on_its_callers_line_counts_once(self):
        runs = self.sorter("old", 6000, 2000, 5), self.sorter("new", 3000, 1000, 5)
        text = self.run_cli("diff", "--base", *runs)
        self.assertRegex(text, r"app.c:5 went from 9.00\sk to 5.00\sk")

    def test_a_cheaper_callback_makes_no_line_costlier(self):
        runs = self.sorter("old", 3000, 6000, 2), self.sorter("new", 2900, 1000, 2)
        text = self.run_cli("diff", "--base", *runs)
        self.assertRegex(text, r"app.c:2 went from 6.00\sk to 1.00\sk")
        self.assertNotIn("app.c:5 went", text)

    def test_wrong_options(self):
        run = self.sample("run", 100)
        for options in (
            ["--base", run, "--growth", "1"],
            ["--base", run, "--growth", "2x"],
            ["--base", run, "--base-part", "1"],
            ["--base-to", "5"],
        ):
            self.assertTrue(self.finish(self.start("diff", *options, run), 2)[1])


if __name__ == "__main__":
    unittest.main()
