"""The contract of info, functions, calls and diff, and of the options that all commands share."""
from cli_test import CliTest

OLD = """cmd: ./old
thread: 1
events: Ir Dr
ob=/build/old
fl=a.c
fn=main
1 10 1
cfn=work(int)
calls=4 5
2 90 9
fn=work(int)
5 90 9
thread: 2
fl=a.c
fn=helper
9 18446744073709551 0
"""
BEFORE = "events: Ir\nfn=kept\n1 100\nfn=gone\n1 50\nfn=<b>|x\n1 50\n"
AFTER = "events: Ir\nfn=kept\n1 100\nfn=fresh\n1 70\nfn=<b>|x\n1 51\n"


class Commands(CliTest):
    def setUp(self):
        super().setUp()
        for name, text in {"old": OLD, "before": BEFORE, "after": AFTER, "empty": ""}.items():
            self.write(name, text)

    def messages(self, *arguments, status=0):
        return self.finish(self.start(*arguments), status)[1]

    def test_info(self):
        info = self.ask("info", "old", "empty")
        self.assertEqual(info["totals"], {"Ir": 18446744073709651, "Dr": 10})
        self.assertEqual((info["format"], info["command"], info["parts"]),
                         ("callgrind", "./old", 2))
        self.assertEqual([thread["name"] for thread in info["threads"]], ["thread 2", "thread 1"])
        self.assertIn("empty", info["warnings"][0]["message"])

    def test_filters_change_the_total(self):
        for option in (["--thread", "thread 1"], ["--part", "1"]):
            answer = self.ask("functions", *option, "old")
            self.assertEqual(answer["total"], 100)
            self.assertEqual([(row["name"], row["self"], row["inclusive"], row["called"])
                              for row in answer["functions"]],
                             [("work(int)", 90, 90, 4), ("main", 10, 100, 0)])

    def test_calls(self):
        call, = self.ask("calls", "--function", "work", "--event", "Dr", "old")["calls"]
        self.assertEqual((call["caller"], call["count"], call["inclusive"], call["callee_object"]),
                         ("main", 4, 9, "/build/old"))

    def test_defined_events(self):
        answer = self.ask("functions", "--part", "1", "--define", "All = Ir + 10 Dr", "--define",
                          "Rate = Dr / Ir", "--event", "All", "--limit", "1", "old")
        row, = answer["functions"]
        self.assertEqual((answer["total"], row["self"], row["Rate"]), (200, 180, 0.1))

    def test_a_mistyped_term_is_not_zero(self):
        message = self.messages("functions", "--define", "All = Ir + Dr + Dx", "--event", "All",
                                "old", status=2)
        self.assertIn("there is no event “Dx”", message)

    def test_colons_in_events(self):
        self.write("modes", "event: Sum=Ir+Ir:Twice\nevents: Ir c:u c:k\nfn=f\n1 1 20 300\n")
        for event, total in [("Both", 320), ("Sum", 2)]:
            answer = self.ask("functions", "--define", "Both = c:u + c:k: All cycles", "--event",
                              event, "modes")
            self.assertEqual(answer["total"], total)

    def test_hiding_an_unknown_name_is_warned_of(self):
        for option in ["--hide-function", "--hide-object"]:
            self.assertIn("no “wrk” to hide", self.messages("info", option, "wrk", "old", status=0))
        self.assertEqual(self.messages("info", "--hide-function", "work(int)", "--hide-object",
                                       "old", "old", status=0), "")

    def test_hiding_takes_names_as_typed(self):
        hiding = ["functions", "--part", "1", "--hide-function", "wrk", "--hide-function", "work"]
        self.assertEqual([(row["name"], row["self"])
                          for row in self.ask(*hiding, "old")["functions"]], [("main", 100)])
        self.assertIn("· work hidden ·", self.run_cli(*hiding, "old"))

    def test_threads_of_two_runs_are_paired_in_order(self):
        def write_run(name, *threads):
            self.write(name, "".join(f"{thread} 1.0: {cost} cycles:\n\t10 f (/a)\n\n"
                                     for thread, cost in threads))

        write_run("a", ("app 9/10", 200), ("app 9/9", 100), ("io 9/11", 1), ("io 9/12", 2))
        write_run("b", ("app 10/10", 110), ("app 10/11", 220), ("io 10/13", 4))
        for thread, before in [("app (10)", 100), ("app (11)", 200), ("io (13)", 0)]:
            arguments = ["diff", "--thread", thread, "--base", "a", "b"]
            self.assertEqual(self.ask(*arguments)["base_total"], before)
            self.assertEqual("no thread that matches" in self.messages(*arguments), before == 0)

        self.run_cli("export", "heat", "--base", "a", "-o", "heat.tsv", "b")
        header = (self.directory / "heat.tsv").read_text().splitlines()[0]
        self.assertIn("app (11)", header)
        self.assertNotIn("app (9)", header)

    def test_tsv(self):
        header, first, *_ = self.run_cli("functions", "--tsv", "--part", "1", "old").splitlines()
        row = dict(zip(header.split("\t"), first.split("\t")))
        self.assertEqual((row["name"], row["self"]), ("work(int)", "90"))

    def test_wrong_usage_names_the_nearest(self):
        for arguments, hint in [(["function", "old"], "functions"),
                                (["functions", "--event", "ir", "old"], "Ir"),
                                (["functions", "--thread", "2", "old"], "thread 2"),
                                (["calls", "--function", "mian", "old"], "main"),
                                (["functions", "--part", "3", "old"], "1–2"),
                                (["functions", "--from", "5", "old"], "--part"),
                                (["functions", "--limit", "-1", "old"], "whole number"),
                                (["functions", "--json", "--tsv", "old"], "one of"),
                                (["diff", "old"], "--base"),
                                (["export", "-o", "a.png", "old"], "heat"),
                                (["functions"], "files")]:
            with self.subTest(arguments):
                self.assertIn(hint, self.messages(*arguments, status=2))

    def test_unreadable_input(self):
        for name in ("missing", "empty", "."):
            self.assertIn(name, self.messages("info", name, status=1))

    def test_diff(self):
        answer = self.ask("diff", "--base", "before", "after")
        self.assertEqual((answer["base_total"], answer["total"]), (200, 221))
        self.assertEqual([(row["name"], row["base_self"], row["self"], row["status"])
                          for row in answer["functions"]],
                         [("fresh", 0, 70, "new"), ("gone", 50, 0, "vanished"),
                          ("<b>|x", 50, 51, None), ("kept", 100, 100, None)])

    def test_fail_above(self):
        self.messages("diff", "--base", "before", "--fail-above", "10.5", "after")
        self.messages("diff", "--base", "before", "--fail-above", "10.4", "after", status=3)
        self.messages("diff", "--base", "after", "--fail-above", "0", "before")

    def test_markdown_keeps_names_as_text(self):
        table = self.run_cli("diff", "--markdown", "--base", "before", "after")
        self.assertIn("| \\<b\\>\\|x |", table)
        self.assertNotIn("kept", table)
