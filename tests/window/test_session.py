"""Drives the real program as a user would: launches, keys, drops and file choosers."""
import os
import shutil
import subprocess
import unittest

from desktop import EXAMPLE, NO_LEAK_CHECK, SOURCE_ROOT, Desktop
from pictures import compare_pictures

JIKES = SOURCE_ROOT / "tests/jikes/fixtures"
VIEWS = ["overview", "graph", "heat", "source", "branches", "flame"]


def profile(function, cost=5):
    return f"# callgrind format\nevents: Ir\nfl=a.c\nfn={function}\n1 {cost}\n"


class SessionTest(unittest.TestCase):
    def setUp(self):
        self.desktop = self.enterContext(Desktop(size=(1300, 800)))

    def test_drop_select_switch_and_export(self):
        self.desktop.env.update(NO_LEAK_CHECK)
        window = self.desktop.launch()
        self.assertEqual(window.title(), "Heatline")
        window.drop(EXAMPLE[1])
        window.wait_for_title("crew")
        hottest = window.state("win.select-function")

        window.key("ctrl+l")
        window.type("checksum")
        window.key("Return")
        self.assertEqual(window.state("win.select-function"), "'checksum'")
        window.key("alt+Left")
        self.assertEqual(window.state("win.select-function"), hottest)

        for number, view in enumerate(VIEWS, 1):
            window.key(f"alt+{number}")
            self.assertEqual(window.state("win.show-view"), f"'{view}'")

        for key, name in [("alt+2", "a.png"), ("alt+2", "a.pdf"), ("alt+3", "b.svg"),
                          ("alt+4", "c.pdf"), ("alt+2", "d.dot"), ("alt+1", "overview.tsv")]:
            window.key(key, "ctrl+e")
            path = self.desktop.home / name
            self.desktop.choose_file(path, "Export")
            self.desktop.wait_for(path.exists, name)
            if path.suffix != ".png":
                text = (self.desktop.run("pdftotext", path, "-") if path.suffix == ".pdf"
                        else path.read_text())
                self.assertIn(hottest.strip("'"), text, name)
        self.desktop.run("pdftoppm", "-png", "-singlefile", self.desktop.home / "a.pdf",
                         self.desktop.home / "page")
        self.assertGreater(compare_pictures(self.desktop.home / "a.png",
                                            self.desktop.home / "page.png"), 0.9)

        window.key("ctrl+e")
        self.desktop.choose_file(self.desktop.home / "e.doc", "Export")
        self.assertTrue(window.is_enabled("win.dismiss-error"))
        self.assertFalse((self.desktop.home / "e.doc").exists())
        window.quit()

    def test_drop_over_the_source_compares(self):
        old = self.desktop.write("old.out", profile("slow"))
        self.desktop.write("a.c", "int main;\n")
        os.utime(old, (1000, 1000))
        window = self.desktop.launch("--view", "source", old)
        window.wait_for_title("old")
        window.drop(self.desktop.write("new run.out", profile("fast")))
        self.desktop.window("Compare").key("Return")
        window.wait_for_title("^old.out → new run.out$")
        window.key("ctrl+shift+d")
        window.wait_for_title("^new run.out → old.out$")

    def test_drop_merges_on_request(self):
        window = self.desktop.launch(self.desktop.write("a.out", profile("first")))
        window.wait_for_title("a.out")
        window.drop(self.desktop.write("b.out", profile("second")))
        self.desktop.window("Compare").key("alt+m")
        window.activate("win.select-function", "'second'")
        self.assertEqual(window.state("win.select-function"), "'second'")
        self.assertFalse(window.is_enabled("win.swap"))

    def test_folder_offers_its_profiles(self):
        self.desktop.write("runs/a.out", profile("first"))
        folder = self.desktop.write("runs/b.out", profile("second")).parent
        window = self.desktop.launch()
        window.drop(folder)
        self.desktop.window("Choose a Profile").key("Down", "Return")
        window.wait_for_title("b.out")

    def test_second_launch_opens_a_window_for_each_format(self):
        self.desktop.launch(*EXAMPLE).wait_for_title("crew")
        self.desktop.write("a.out", profile("first"))
        self.desktop.write("stacks.txt", "main;work 12\nmain;rest 3\n")
        self.desktop.run("env", "-C", self.desktop.home, self.desktop.program,
                         "a.out", "stacks.txt")
        self.desktop.window("a.out")
        self.desktop.window("stacks.txt")
        self.assertEqual(len(self.desktop.titles()), 3)

    def test_classes_dropped_later(self):
        counts = shutil.copy(JIKES / "gate.ec", self.desktop.home)
        window = self.desktop.launch(counts)
        window.wait_for_title("gate.ec")
        self.assertTrue(window.is_enabled("win.add-classes"))
        self.assertFalse(window.is_enabled("win.add-symbols"))
        window.key("alt+4")
        window.drop(JIKES / "classes")
        window.drop(JIKES / "src")
        window.key("ctrl+e")
        self.desktop.choose_file(self.desktop.home / "gate.pdf", "Export")
        self.assertIn("public", self.desktop.run("pdftotext", self.desktop.home / "gate.pdf", "-"))

    def test_example_and_recent_files(self):
        self.desktop.env.update(NO_LEAK_CHECK)
        window = self.desktop.launch()
        window.activate("win.open-example")
        window.wait_for_title("crew")
        example = self.desktop.home / ".cache/heatline/example"
        self.assertLessEqual((example / "crew.c").stat().st_mtime_ns,
                             (example / "crew.out-01").stat().st_mtime_ns)

        window.key("ctrl+o")
        self.desktop.choose_file(self.desktop.write("mine.out", profile("mine")), "Open Profile")
        window.wait_for_title("mine.out")
        window.resize(1100, 650)
        window.quit()
        recent = (self.desktop.home / ".local/share/recently-used.xbel").read_text()
        self.assertIn("mine.out", recent)
        self.assertNotIn("crew", recent)
        self.assertEqual(self.desktop.launch().size(), (1100, 650))

    def test_fits_a_small_screen(self):
        window = self.desktop.launch("--base", EXAMPLE[0], EXAMPLE[0])
        window.wait_for_title("→")
        window.resize(1024, 600)
        window.key("shift+F9")
        for view in VIEWS:
            window.activate("win.show-view", f"'{view}'")
            self.assertEqual(window.size(), (1024, 600), view)
        window.quit()

    def test_wrong_usage(self):
        for arguments in (["--view", "pie"], ["--base", "old.out"]):
            done = subprocess.run([self.desktop.program, *arguments], env=self.desktop.env,
                                  capture_output=True, text=True)
            self.assertEqual(done.returncode, 2)
            self.assertIn(arguments[1] if arguments[0] == "--view" else "--base", done.stderr)
