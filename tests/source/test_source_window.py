"""The Source and Branches views in the real window."""
import unittest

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

# An editor that says what it was asked to open.
EDITOR = "'echo EDIT %f:%l'"


class SourceWindowTest(unittest.TestCase):
    def assert_opens(self, window, place):
        known = window.desktop.output().count("EDIT")
        window.key("F4")
        window.desktop.wait_for(lambda: window.desktop.output().count("EDIT") > known, "the editor")
        self.assertRegex(window.desktop.output().split("EDIT")[-1], f"/{place}\n")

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
            window.click(700, 200)
            self.assertEqual(window.state("win.select-function"), "'biased'")
            self.assert_opens(window, "crew.c:25")

            window.key("ctrl+m", "ctrl+m", "ctrl+j", "ctrl+k", "ctrl+t")
            self.assert_opens(window, "crew.c:25")
            window.quit()
