"""What a pack holds and leaves out, and packs of other versions or with damage."""
import os
import subprocess
import zipfile

from cli_test import SEEDS, TOP, CliTest

PROFILE = """events: Ir
cmd: {command}
fl={folder}/app.c
fn=main
2 70
fi={folder}/node_modules/dep/index.js
1 20
fi={folder}/secrets.json
1 10
"""
APP = "int\nmain (void) {\t} /* \\n é */\n"
DEPENDENCY = "someone else's line\n"


class Contents(CliTest):
    def setUp(self):
        super().setUp()
        (self.directory / "node_modules/dep").mkdir(parents=True)
        self.write("node_modules/dep/index.js", DEPENDENCY)
        self.write("secrets.json", '"hunter2"\n')
        self.write("app.c", APP)
        self.record("./app")

    def record(self, command):
        self.write("run", PROFILE.format(command=command, folder=self.directory))

    def pack(self, *options):
        listing = self.run_cli("pack", *options, "-o", "run.zip", "run")
        with zipfile.ZipFile(self.directory / "run.zip") as archive:
            self.assertEqual(archive.namelist(), ["profile.heatline"])
            return listing, archive.read("profile.heatline").decode()

    def source(self, *arguments):
        return self.run_cli("export", "source", "-o", "-", *arguments)

    def test_only_own_sources_are_listed_and_held(self):
        listing, text = self.pack()
        self.assertEqual([line.strip() for line in listing.splitlines() if "/" in line],
                         ["./app", str(self.directory / "app.c")])
        self.assertIn("main (void) {\\t} /* \\\\n é */", text)
        self.assertNotIn("someone else", text)
        self.assertNotIn("hunter2", text)

    def test_the_user_says_what_is_their_own(self):
        text = self.pack("--own", "node_modules/dep", "--library", "app.c")[1]
        self.assertIn("someone else", text)
        self.assertNotIn("main (void)", text)

    def test_the_packed_text_is_shown_after_an_edit(self):
        self.pack()
        self.write("app.c", "int\nedited (void) {}\n")
        self.assertIn("é", self.source("run.zip"))

    def test_a_file_left_out_is_shown_only_if_it_is_the_same(self):
        self.assertNotIn("main (void)", self.pack("--no-sources")[1])
        self.assertIn("é", self.source("run.zip"))
        self.write("app.c", "int\nedited (void) {}\n")
        self.assertNotIn("edited", self.source("run.zip"))

    def test_listing_writes_nothing(self):
        self.assertIn("app.c", self.run_cli("pack", "--list", "-o", "run.zip", "run"))
        self.assertFalse((self.directory / "run.zip").exists())

    def test_settings_in_a_command_are_hidden(self):
        for command, shown in [
            ("env TOKEN=hunter2 ./app n=3", "env TOKEN=… ./app n=3"),
            ("/usr/bin/env -i key=hunter2 b=hunter2 ./app", "/usr/bin/env -i key=… b=… ./app"),
            ("env KEY=Bearer hunter2 ./app", "env KEY=… ./app"),
            ("env KEY=Bearer hunter2 app x", "env KEY=…"),
            ("sh -c KEY='a hunter2' app", "sh -c KEY=… app"),
            ("java -Ddb.pass=hunter2 -jar a.jar", "java -Ddb.pass=… -jar a.jar"),
            ("./app --size=3", "./app --size=3"),
        ]:
            with self.subTest(command):
                self.record(command)
                listing, text = self.pack()
                self.assertNotIn("hunter2", listing + text)
                self.assertEqual(self.ask("info", "run.zip")["command"], shown)

    def test_a_filter_is_refused(self):
        child = self.start("pack", "--part", "1", "-o", "run.zip", "run")
        self.assertIn("whole profile", self.finish(child, 2)[1])

    def test_the_input_is_not_replaced(self):
        before = (self.directory / "run").read_bytes()
        self.refusal("pack", "-o", "run", "run")
        self.assertEqual((self.directory / "run").read_bytes(), before)

    def test_a_pack_of_a_pack_is_the_same(self):
        text = self.pack()[1]
        (self.directory / "run.zip").rename(self.directory / "run")
        self.assertEqual(self.pack()[1], text)

    def test_reading_writes_nothing(self):
        self.pack()
        before = sorted(self.directory.rglob("*"))
        homes = {name: str(self.directory) for name in ("HOME", "TMPDIR", "XDG_DATA_HOME")}
        with open(self.directory / "run.zip", "rb") as pack:
            rows = self.ask("functions", "-", stdin=pack, env={**os.environ, **homes, "PATH": ""})
        self.assertEqual(rows["total"], 100)
        self.assertEqual(sorted(self.directory.rglob("*")), before)

    def test_version_1_opens_whole(self):
        """Never make this file again. Callgrind counted 999 rounds of ten instructions."""
        pack = TOP / "tests/pack/version-1.zip"
        self.assertEqual(self.ask("info", pack)["warnings"], [])
        self.assertEqual({row["line"]: row["self"] for row in self.ask("lines", pack)["lines"]},
                         {7: 7 * 999, 6: 3 * 999 + 1, 9: 2, 10: 1})
        self.assertIn("imul   eax, edx", self.run_cli("instructions", pack))
        self.assertIn("the hot line", self.source(pack))
        branch = self.ask("branches", pack)["branches"][0]
        self.assertEqual((branch["executed"], branch["taken"]), (999, 998))

    def test_a_later_version_is_refused(self):
        with zipfile.ZipFile(self.directory / "later.zip", "w") as archive:
            archive.writestr("profile.heatline", "Heatline pack, version 99\nanything\n")
        self.assertRegex(self.refusal("info", "later.zip"), "later.zip.*version 99.*newer Heatline")

    def test_columns_go_by_their_names(self):
        self.write("made", "Heatline pack, version 1\r\n\r\nprofile\ttitle\tformat\r\n\tT\tf\r\n"
                   "events\tscale\tname\n\t1\tIr\nfunctions\tname\n\tmain\n"
                   "parts\tevents\tsource\n\t0\tx\nrecords\tcosts\tfunction\n\t42\t0\nend\n")
        self.assertEqual(self.ask("info", "made")["warnings"], [])
        self.assertEqual(self.ask("functions", "made")["functions"][0]["self"], 42)

    def test_what_came_before_damage_is_kept(self):
        text = self.pack()[1]
        for damaged, warning, total in [
            (text[:text.index("\t20\n") + 2], "ends early", 70),
            (text.replace("\t10\n", "\tten\n"), "damaged", 90),
            (text.replace("main (void)", "main (edit)"), None, 100),
        ]:
            self.write("damaged", damaged)
            self.assertEqual(self.ask("functions", "damaged")["total"], total)
            if warning:
                self.assertIn(warning, str(self.ask("info", "damaged")["warnings"]))
            self.assertNotIn("edit", self.source("damaged"))

    def test_no_environment_of_java(self):
        self.write("Spin.java", "class Spin { static volatile long sink; public static void main ("
                   "String[] a) { for (long i = 0; i < 200000000; i++) sink += i; } }\n")
        try:
            subprocess.run(["java", "-XX:StartFlightRecording=filename=run", "-Dpass=hunter3",
                            "Spin.java"], env={**os.environ, "TOKEN": "hunter2"}, check=True,
                           cwd=self.directory, capture_output=True)
        except FileNotFoundError:
            self.skipTest("needs java")
        self.assertIn(b"hunter2", (self.directory / "run").read_bytes())
        listing, text = self.pack()
        self.assertNotIn("hunter", text)
        self.assertIn("Spin.java", listing)

    def test_a_source_map_gives_its_text(self):
        script, _, source_map = (SEEDS / "source-maps/beside").read_text().partition("\f")
        self.write("app.js", script)
        self.write("app.js.map", source_map)
        self.write("run", (SEEDS / "v8/bundle.cpuprofile").read_bytes())
        before = self.ask("lines", "--source-dir", ".", "run")
        self.assertNotEqual(before, self.ask("lines", SEEDS / "v8/bundle.cpuprofile"))
        self.pack("--source-dir", ".")
        (self.directory / "app.js.map").unlink()
        self.assertEqual(self.ask("lines", "run.zip"), before)
