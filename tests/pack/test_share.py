"""Share in the window."""
import zipfile

from cli_test import CliTest
from desktop import Desktop


class Share(CliTest):
    def test_it_saves_a_pack(self):
        source = self.write("app.c", "int main (void) { return the_answer; }\n")
        run = self.write("run", f"events: Ir\nfl={source}\nfn=main\n1 42\n")
        pack = self.directory / "shared.zip"
        with Desktop() as desktop:
            window = desktop.launch(run)
            window.activate("win.share")
            dialog = desktop.window("Share")
            desktop.settle()
            dialog.key("alt+s")
            desktop.choose_file(pack, "Save Pack")
            dialog.wait_until_closed()
        with zipfile.ZipFile(pack) as archive:
            self.assertIn(b"the_answer", archive.read("profile.heatline"))
        self.assertEqual(self.ask("functions", pack), self.ask("functions", run))
