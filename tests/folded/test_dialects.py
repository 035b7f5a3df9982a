"""What counts as folded stacks, and when a line has two counts."""
from cli_test import CliTest


class Dialects(CliTest):
    def costs(self, text):
        rows = self.ask("functions", self.write("run", text))["functions"]
        return {row["name"]: row["self"] for row in rows if row["self"]}

    def warnings(self):
        return [row["message"] for row in self.ask("info", "run")["warnings"]]

    def test_a_script_is_refused(self):
        for text in ("#!/bin/sh\ncd /tmp; sleep 5\nexit 1\n", "exit 0\n"):
            self.assertIn("run", self.refusal("functions", self.write("run", text)))

    def test_numbered_namesakes_have_one_count(self):
        self.assertEqual(
            self.costs("main;Worker 1 50\nmain;Worker 2 30\n"), {"Worker 1": 50, "Worker 2": 30}
        )
        self.assertEqual(self.warnings(), [])

    def test_a_late_line_with_one_count_decides(self):
        text = "".join(f"main;stage{i} 1 2\n" for i in range(60)) + "main;rest 7\n"
        self.assertEqual(sum(self.costs(text).values()), 127)

    def test_two_counts_are_told_unless_they_are_certain(self):
        self.assertEqual(self.costs("main;a 1 50\nmain;b 2 30\n"), {"a": 50, "b": 30})
        self.assertIn("two numbers", self.warnings()[0])
        self.assertEqual(self.costs("main;a 1; 50\nmain;b 2; 30\n"), {"a 1": 50, "b 2": 30})
        self.assertEqual(self.costs("main 1 50\nmain;b 2 30\n"), {"main": 50, "b": 30})
        self.assertEqual(self.warnings(), [])
