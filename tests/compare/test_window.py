"""The verdict, the input's size and the offer to compare, in the real window."""
import sys
import unittest

from cli_test import CLI
from desktop import NO_LEAK_CHECK, Desktop


def profile(event, cost):
    return f"events: {event}\nfl=a.c\nfn=main\n1 1000\nfn=scan\n5 {cost}\n"


class CompareWindowTest(unittest.TestCase):
    def test_the_overview_gives_a_verdict_and_exponents(self):
        with Desktop(env=NO_LEAK_CHECK) as desktop:
            window = desktop.launch(
                "--view",
                "overview",
                "--base",
                desktop.write("old", profile("Ir", 1000)),
                desktop.write("new", profile("Ir", 9000)),
            )
            window.wait_for_title("new")
            self.assertFalse(window.is_enabled("win.use-as-baseline"))
            window.activate("win.growth", "3.0")
            text = " ".join(window.export_texts())
            self.assertIn("The total grew from 2,000 to 10,000", text)
            self.assertIn("Quadratic line", text)

    def test_repeats_take_the_place_of_the_newer_run(self):
        with Desktop(env=NO_LEAK_CHECK) as desktop:
            script = desktop.write("work.py", "sum(n * n for n in range(9999))\n")
            old, new = desktop.home / "old", desktop.home / "new"
            for path in old, new:
                desktop.run(CLI, "record", "-o", path, "--", sys.executable, script)
            window = desktop.launch("--view", "overview", "--base", old, new)
            window.wait_for_title("new")
            window.activate("win.record-repeats")
            window.wait_for_title("old → .*-1")
            self.assertIn("older runs: 1, newer runs: 5", " ".join(window.export_texts()))

    def test_one_thread_is_the_baseline_of_the_whole_run(self):
        threads = "".join(
            f"part: {n}\nthread: {n}\n" + profile("Ir", cost) for n, cost in ((1, 1000), (2, 5000))
        )
        with Desktop(env=NO_LEAK_CHECK) as desktop:
            window = desktop.launch("--view", "heat", desktop.write("run", threads))
            window.wait_for_title("run")
            window.enter_view()
            window.key("ctrl+Home", "End", "Left", "t")
            window.activate("win.use-as-baseline")
            window.activate("win.clear-threads")
            window.activate("win.show-view", "'overview'")
            self.assertRegex(" ".join(window.export_texts()), "grew from [26],000 to 8,000")
            window.activate("win.swap")
            self.assertRegex(" ".join(window.export_texts()), "fell from 8,000")
            window.activate("win.stop-comparing")
            self.assertFalse(window.is_enabled("win.normalize"))

    def test_runs_without_a_common_event_are_not_offered(self):
        with Desktop(env=NO_LEAK_CHECK) as desktop:
            window = desktop.launch(desktop.write("counted", profile("Ir", 1000)))
            window.wait_for_title("counted")
            window.drop(desktop.write("timed", profile("Time_(10ns)", 1000)))
            desktop.window("timed")
            self.assertNotIn("Compare the Two Runs?", desktop.titles().values())


if __name__ == "__main__":
    unittest.main()
