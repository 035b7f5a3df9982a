"""The loops in the real window."""
from building import COUNTED, BuildingTest, line_of
from desktop import NO_LEAK_CHECK, Desktop


class LoopsWindow(BuildingTest):
    def test_a_dropped_log_and_the_way_to_the_source(self):
        self.build(COUNTED, "gcc", "-O3", "-fopt-info-vec-missed")
        run = self.directory / self.profile("3")
        with Desktop(settings={"editor-command": "'echo EDIT %f:%l'"},
                     env=NO_LEAK_CHECK) as desktop:
            window = desktop.launch("--view", "branches", run)
            window.wait_for_title("run|app")
            window.key("ctrl+shift+b")
            self.assertIn("Iterations", window.export_texts())
            window.drop(self.directory / "build.log")
            self.assertTrue(any("dependence" in text for text in window.export_texts()))

            window.enter_view()
            window.key("ctrl+f")
            window.type("carry")
            window.key("Tab", "Home", "Return", "F4")
            desktop.wait_for(lambda: "EDIT" in desktop.output(), "the editor")
            self.assertIn(f"app.c:{line_of(COUNTED, 'int i = 1')}\n", desktop.output())
            window.quit()
