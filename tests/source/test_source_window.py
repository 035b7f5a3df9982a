"""The Source and Branches views in the real window."""
import unittest
from pathlib import Path

from desktop import EXAMPLE, NO_LEAK_CHECK, Desktop

PROFILE = """events: Ticks
fl=/elsewhere/src/main.c
fn=main
2 500
3 100
cfl=/elsewhere/src/util/step.c
cfn=step
calls=4 1
3 50
fl=/elsewhere/src/util/step.c
fn=step
1 50
"""

CREW = (Path(EXAMPLE[0]).parent / "crew.c").read_text().splitlines()

# An editor that says what it was asked to open.
EDITOR = "'echo EDIT %f:%l'"


class SourceWindowTest(unittest.TestCase):
    def assert_opens(self, window, place):
        known = window.desktop.output().count("EDIT")
        window.key("F4")
        window.desktop.wait_for(lambda: window.desktop.output().count("EDIT") > known, "the editor")
        self.assertRegex(window.desktop.output().split("EDIT")[-1], f"/{place}\n")
        return window.desktop.output().split("EDIT")[-1].splitlines()[0].split("/")[-1]

    def test_locating_one_file_finds_the_others(self):
        with Desktop(settings={"editor-command": EDITOR}, env=NO_LEAK_CHECK) as desktop:
            main = desktop.write("code/main.c", "int a;\nint b;\nstep ();\nint needle;\n")
            desktop.write("code/util/step.c", "int c;\n")
            window = desktop.launch("--view", "source", desktop.write("runs/run.out", PROFILE))
            window.wait_for_title("run.out")
            window.key("ctrl+shift+l")
            desktop.choose_file(main, "Locate main.c")
            self.assertIn(f"('/elsewhere/src', '{main.parent}')", desktop.setting("path-mappings"))
            self.assert_opens(window, "code/main.c:2")

            window.key("F8")
            self.assert_opens(window, "code/main.c:3")
            window.key("ctrl+l", "shift+F6", "ctrl+f")
            window.type("NEEDLE")
            self.assert_opens(window, "code/main.c:4")

            window.key("Escape", "Up", "Return")
            self.assertEqual(window.state("win.select-function"), "'step'")
            self.assert_opens(window, "code/util/step.c:1")
            window.quit()

    def test_the_branch_table_is_one_tab_stop(self):
        with Desktop(settings={"editor-command": EDITOR}) as desktop:
            window = desktop.launch("--view", "branches", *EXAMPLE)
            window.wait_for_title("crew")
            window.enter_view()
            window.key("ctrl+f")
            window.key("Tab", "Down", "Down", "Down", "shift+Tab")
            window.type("fib")
            window.key("Escape", "Down", "shift+Tab")
            window.type("coin_flips")
            window.key("Tab", "Home", "Down", "Return")
            self.assert_opens(window, "crew.c:36")
            window.quit()

    def test_one_click_shows_a_branch_in_its_source(self):
        with Desktop(size=(1300, 800), settings={"editor-command": EDITOR}) as desktop:
            window = desktop.launch("--view", "branches", *EXAMPLE)
            window.wait_for_title("crew")
            window.enter_view()
            window.key("ctrl+f")
            window.type("biased")
            # From the empty space below the rows up to the last of them.
            width, height = window.size()
            for y in range(height // 2, 0, -height // 40):
                window.click(width // 2, y)
                if window.state("win.select-function") == "'biased'":
                    break
            self.assertEqual(window.state("win.select-function"), "'biased'")
            place = self.assert_opens(window, r"crew.c:2\d")
            self.assertRegex(CREW[int(place.split(":")[-1]) - 1], r"\b(if|for) \(")
            window.quit()

    def test_the_key_for_machine_code_lists_addresses(self):
        with Desktop(env=NO_LEAK_CHECK) as desktop:
            profile = "positions: instr line\nevents: Ir\nfl=a.c\nfn=main\n0xbeef 2 5\n"
            window = desktop.launch("--view", "source", desktop.write("run.out", profile))
            window.wait_for_title("run.out")
            window.enter_view()
            window.key("ctrl+m")
            self.assertIn("beef", " ".join(window.export_texts()))
            window.quit()
