"""Whose code it is: by the rules, by where the program starts, and by what the user says."""
import csv

from cli_test import CliTest

VENDORED = """\
events: Ir
ob=/opt/app
fl=/src/main.c
fn=main
1 10
cfl=/src/json/parse.c
cfn=parse
calls=2 1
2 900
cfl=/src/vendor/acme/zip/zip.c
cfn=zip
calls=2 1
3 90
fl=/src/json/parse.c
fn=parse
5 900
fl=/src/vendor/acme/zip/zip.c
fn=zip
7 90
"""


class Ownership(CliTest):
    def own(self, text, *options):
        self.write("profile", text)
        rows = self.ask("functions", "--hide-system", *options, "profile")["functions"]
        return {row["name"]: row["self"] for row in rows}

    def test_libraries_of_each_language(self):
        for file in ["/www/vendor/twig/twig/src/Lexer.php", "node_modules/acorn/acorn.js",
                     "json/decoder.py", "threading.py", "numpy/core/numeric.py",
                     "/opt/conda/lib/python3.12/re.py", "C:\\Python312\\Lib\\re.py",
                     "/usr/lib/go-1.19/src/math/bits/bits.go", "example.com/a@v1.2.0/a.go"]:
            with self.subTest(file):
                self.assertEqual(self.own(f"work (app.py:1);helper ({file}:2) 5\n"), {"work": 5})

    def test_own_files_that_look_alike(self):
        for file in ["shop/json.py", "/home/vendors/a.php", "/home/me/app/src/log/log.go"]:
            with self.subTest(file):
                self.assertEqual(self.own(f"work (app.py:1);helper ({file}:2) 5\n")["helper"], 5)

    def test_java_goes_by_the_project_of_the_main_class(self):
        own = self.own("org.apache.tika.Cli.main;org.apache.tika.io.In.read 3\n"
                       "org.apache.tika.Cli.main;org.apache.commons.Io.copy 4\n"
                       "org.apache.tika.Cli.main;net.rare.Zip.open 5\n")
        self.assertEqual(own, {"org.apache.tika.Cli.main": 9, "org.apache.tika.io.In.read": 3})

    def test_a_known_java_package_is_own_code_if_its_source_is_at_hand(self):
        stacks = ("App.main (App.java:1);org.json.XML.parse (org/json/XML.java:2);"
                  "org.yaml.Yaml.load (org/yaml/Yaml.java:3) 5\n")
        self.assertEqual(self.own(stacks), {"App.main": 5})
        for root, options in ("a/b/c", ["--source-dir", "a/b/c"]), ("src/main/java", []):
            (self.directory / root / "org/json").mkdir(parents=True)
            self.write(f"{root}/org/json/XML.java", "package org.json;\nclass XML {}\n")
            self.assertEqual(self.own(stacks, *options), {"App.main": 0, "org.json.XML.parse": 5})
        self.assertEqual(self.own(stacks, "--library", "org.json"), {"App.main": 5})

    def test_a_java_package_is_own_code_if_the_recording_kept_its_source(self):
        stacks = "App.main (App.java:1);org.json.XML.parse (org/json/XML.java:2) 5\n"
        (self.directory / "profile.files/org/json").mkdir(parents=True)
        self.write("profile.files/org/json/XML.java", "package org.json;\nclass XML {}\n")
        self.assertEqual(self.own(stacks), {"App.main": 0, "org.json.XML.parse": 5})

    def test_an_installed_program_is_own_code(self):
        site = "/env/lib/python3.11/site-packages"
        own = self.own(f"<module> (/env/bin/black:8);main ({site}/black/a.py:1);"
                       f"parse ({site}/click/b.py:1);split ({site}/click/b.py:9) 5\n")
        self.assertEqual(own, {"main": 5, "<module>": 0})

    def test_the_user_overrules_the_rules(self):
        self.assertEqual(self.own(VENDORED), {"main": 100, "parse": 900})
        for name in ["parse", "parse in json/parse.c", "parse.c", "json", "/src/json/"]:
            with self.subTest(name):
                self.assertEqual(self.own(VENDORED, "--library", name), {"main": 1000})
        self.assertEqual(self.own(VENDORED, "--own", "acme/zip")["zip"], 90)

    def test_the_narrowest_name_decides(self):
        self.assertEqual(self.own(VENDORED, "--library", "app", "--own", "main.c"), {"main": 1000})
        self.assertEqual(self.own(VENDORED, "--library", "/src/json", "--own", "/src"),
                         {"main": 1000})

    def test_source_opens_on_the_own_function_that_causes_most(self):
        self.write("profile", VENDORED)
        for options, line in [((), "5"), (("--library", "json"), "1")]:
            self.run_cli("export", "source", *options, "-o", "a.tsv", "profile")
            with open(self.directory / "a.tsv") as rows:
                costly = [row["line"] for row in csv.DictReader(rows, delimiter="\t")
                          if row["self"] not in ("", "0")]
            self.assertEqual(costly, [line])

    def test_inlined_code_follows_the_user(self):
        self.write("profile", "app 1 1.0: 5 cycles:\n\t10 mix+0x0\n  /src/lib/mix.h:9 (inlined)\n"
                              "\t10 work+0x0 (/app)\n  /src/a.c:3\n\n")
        for options, line in [((), 9), (("--library", "lib"), 3)]:
            self.assertEqual(self.ask("lines", *options, "profile")["lines"][0]["line"], line)

    def test_an_unpredictable_branch_shows_its_miss_rate_on_a_long_line(self):
        source = self.write("a.c", "if (" + "flag && " * 60 + "x)\n  y++;\nz++;\n")
        self.write("profile", f"positions: instr line\nevents: Ir Bc Bcm\nfl={source}\nfn=f\n"
                              "0x10 1 1000 1000 480\njcnd=500/1000 0x20 3\n0x10 1\n"
                              "0x18 2 500\n0x20 3 1000\n")
        self.run_cli("export", "source", "-o", "a.svg", "profile")
        self.assertRegex((self.directory / "a.svg").read_text(), r"48\.0.% mis")

    def test_people_see_labels_and_scripts_names(self):
        self.write("profile", "app 1 1.0: 5 cpu-clock:pppH:\n\t10 f+0x0 (/app)\n\n"
                              "app 1 2.0: 7 cycles:u:\n\t10 f+0x0 (/app)\n\n"
                              "app 1 3.0: 9 cycles:k:\n\t10 f+0x0 (/app)\n\n")
        for event, label in [("cpu-clock:pppH", "· CPU time ·"), ("cycles:u", "· Cycles ·"),
                             ("cycles:k", "· Cycles (kernel) ·")]:
            self.assertIn(label, self.run_cli("functions", "--event", event, "profile"))
            self.assertEqual(self.ask("functions", "--event", event, "profile")["event"], event)
