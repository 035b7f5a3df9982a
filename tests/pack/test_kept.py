"""What is kept beside recordings, and their list on the welcome page."""
import os
import shutil
import subprocess

from cli_test import CliTest
from desktop import Desktop

PROGRAM = "volatile int sink;\nint main (void) { for (int i = 0; i < %d; i++) sink++; }\n"
PROFILE = "events: Ir\ncmd: ./app\nfl={source}\nfn=main\n1 {cost}\n"


class KeptFiles(CliTest):
    def setUp(self):
        super().setUp()
        self.project = self.directory / "project"
        self.project.mkdir()

    def build(self, count, source="project/app.c", program="project/app"):
        self.write(source, PROGRAM % count)
        subprocess.run(["gcc", "-g", source, "-o", program], cwd=self.directory, check=True)

    def record(self, name, *command):
        subprocess.run([os.environ["HEATLINE_CLI"], "record", "--with", "callgrind", "-o",
                        self.directory / name, "--", *(command or ["./app"])],
                       cwd=self.project, check=True, capture_output=True)
        kept = (self.directory / f"{name}.files").rglob("*")
        return {path.name: path.stat().st_ino for path in kept if path.is_file()}

    def test_each_content_is_kept_once(self):
        self.build(1111)
        first = self.record("first")
        (self.project / "app.c").touch()
        second = self.record("second")
        self.build(2222)
        third = self.record("third")
        for name in "app", "app.c":
            self.assertEqual(first[name], second[name])
            self.assertNotEqual(first[name], third[name])
        self.assertNotEqual(first["heatline-plan"], second["heatline-plan"])

        shutil.rmtree(self.directory / "first.files")
        self.assertIn("1111", self.run_cli("export", "source", "--function", "main", "-o", "-",
                                           "second"))

    def test_a_toolchain_is_not_kept_wherever_it_is(self):
        self.build(1111)
        self.build(99999, "compiler.c", "compiler")
        (self.directory / "compiler.c").unlink()
        self.build(3333, "helper.c", "helper")
        kept = self.record("run", "sh", "-c", "../compiler; ../helper; ./app")
        self.assertEqual(set(kept), {"app", "app.c", "helper", "helper.c", "heatline-plan"})


class Welcome(CliTest):
    def setUp(self):
        super().setUp()
        self.desktop = self.enterContext(Desktop())
        self.folder = self.desktop.home / ".local/share/heatline/recordings"
        self.folder.mkdir(parents=True)
        for number in 1, 2, 3:
            self.add_recording(number)
        self.window = self.desktop.launch()
        self.desktop.wait_for(lambda: len(list(self.desktop.home.glob(".cache/*/totals/*"))) == 3)

    def add_recording(self, number):
        """As release 1.0 kept one, with no plan."""
        path = self.folder / f"app-{number}.callgrind"
        path.write_text(PROFILE.format(source="/gone/app.c", cost=number * 100))
        source = self.folder / f"{path.name}.files/gone/app.c"
        source.parent.mkdir(parents=True)
        source.write_text(f"edition_{number} ();\n")
        for each in source, path:
            os.utime(each, (number * 1000, number * 1000))

    def test_totals(self):
        totals = {path.read_text() for path in self.desktop.home.glob(".cache/*/totals/*")}
        self.assertEqual(totals, {f"Instructions: {cost}" for cost in (100, 200, 300)})

    def test_opening_one(self):
        self.window.key("alt+g", "Down", "Down", "Return")
        self.window.wait_for_title("^app-2.callgrind")
        self.assertIn("edition_2", self.run_cli("export", "source", "-o", "-",
                                                self.folder / "app-2.callgrind"))

    def tick_first_and_last(self):
        self.window.key("alt+g", "Down", "Tab", "space", "Tab", "Tab", "Tab", "Tab", "space")

    def test_comparing_two(self):
        self.tick_first_and_last()
        self.window.key("alt+c")
        self.window.wait_for_title("^app-1.callgrind → app-3.callgrind")

    def test_only_the_ticked_go_to_the_trash(self):
        self.window.key("alt+t")
        self.tick_first_and_last()
        self.window.key("alt+t")
        self.desktop.wait_for(lambda: len(list(self.folder.iterdir())) == 2)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()),
                         ["app-2.callgrind", "app-2.callgrind.files"])
        trash = self.desktop.home / ".local/share/Trash/files"
        self.assertIn("edition_3", self.run_cli("export", "source", "-o", "-",
                                                trash / "app-3.callgrind"))
