"""Programs that are built and profiled here, checked against objdump and their known behaviour."""
import csv
import platform
import re
import shutil
import struct
import subprocess
import unittest
from xml.etree import ElementTree

from cli_test import TOP, CliTest

FIXTURES = TOP / "tests/source/fixtures"
BEFORE, AFTER = FIXTURES / "before/ledger.c", FIXTURES / "after/ledger.c"


def line_of(source, words):
    return next(number for number, line in enumerate(source.read_text().splitlines(), 1)
                if words in line)


@unittest.skipUnless(platform.machine() == "x86_64"
                     and all(map(shutil.which, ("gcc", "valgrind", "objdump"))),
                     "needs gcc, valgrind and objdump on x86-64")
class ProfiledProgramTest(CliTest):
    def tool(self, *command):
        return subprocess.run(command, cwd=self.directory, check=True, text=True,
                              capture_output=True).stdout

    def record(self, name, *arguments):
        self.tool("gcc", "-g", *arguments, "-o", name)
        self.tool("valgrind", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes",
                  f"--callgrind-out-file={name}.out", f"./{name}")
        return f"{name}.out"

    def export_rows(self, *arguments):
        self.run_cli("export", *arguments, "-o", "rows.tsv")
        with open(self.directory / "rows.tsv") as rows:
            return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))

    def assert_agrees_with_objdump(self, profile, binary):
        dump = self.tool("objdump", "-d", "-M", "intel", "--no-show-raw-insn", binary)
        wanted = {int(address, 16): mnemonic
                  for address, mnemonic in re.findall(r"^ *([0-9a-f]+):\t(\S+)", dump, re.M)}
        rows = self.ask("instructions", "--function", "post", profile)["instructions"]
        self.assertGreater(len(rows), 20)
        for row in rows:
            self.assertEqual(row["text"].split()[0], wanted[row["address"]], row)

    def test_position_independent_program(self):
        self.assert_agrees_with_objdump(self.record("pie", "-O0", "-fPIE", "-pie", BEFORE), "pie")

    def test_fixed_program(self):
        self.assert_agrees_with_objdump(
            self.record("fixed", "-O1", "-no-pie", BEFORE), "fixed")

    def test_shared_library(self):
        self.tool("gcc", "-g", "-shared", "-fPIC", "-Dmain=run", BEFORE, "-o", "libledger.so")
        main = self.write("main.c", "int run (void); int main (void) { return run (); }\n")
        profile = self.record("user", main, "-L.", "-lledger", "-Wl,-rpath,$ORIGIN")
        self.assert_agrees_with_objdump(profile, "libledger.so")

    def test_missing_rebuilt_and_located_binary(self):
        def texts(*options):
            child = self.start("instructions", "--function", "post", "--tsv", *options, profile)
            output, messages = self.finish(child)
            return {row.split("\t")[-1] for row in output.splitlines()[1:]}, messages

        profile = self.record("ledger", BEFORE)
        (self.directory / "ledger").rename(self.directory / "kept")
        self.assertEqual(texts()[0], {""})
        self.assertIn("was not found", texts()[1])
        for flags in (["-O0", AFTER], ["-O2", BEFORE], ["-s", "-O0", AFTER]):
            self.tool("gcc", *flags, "-o", "ledger")
            self.assertEqual(texts()[0], {""})
            self.assertIn("does not match the profile", texts()[1])
        self.assertIn("ret", texts("--binary", "kept")[0])

    def test_branch_that_never_jumped(self):
        source = self.write("sure.c", "volatile int one = 1, sum;\nint main (void) {\n"
                                      "for (int i = 0; i < 77; i++)\nif (one)\nsum++;\n}\n")
        profile = self.record("sure", "-O0", source)
        self.assertNotIn(4, [row["line"] for row
                             in self.ask("branches", "--function", "main", profile)["branches"]])
        rows = [row for row in self.export_rows("branches", "--rank", "one-sided", profile)
                if row["function"] == "main"]
        self.assertEqual([(row["line"], row["executed"], row["taken"]) for row in rows],
                         [("4", "77", "0")])

    def test_fix_that_moves_lines_and_renames_the_binary(self):
        for level in ("-O0", "-O1"):
            with self.subTest(level):
                old, new = self.record("old", level, BEFORE), self.record("new", level, AFTER)
                (self.directory / "old").unlink()
                rows = self.export_rows("source", "--function", "post", "--base", old, new)
                best = min(rows, key=lambda row: int(row["inclusive"]) - int(row["base_inclusive"]))
                self.assertEqual(int(best["line"]), line_of(AFTER, "the slow line"))
                self.assertEqual(sum(int(row["removed_after"]) > 10000 for row in rows), 1)

                first = self.export_rows("branches", "--base", old, new)[0]
                self.assertEqual((int(first["line"]), first["flipped"]),
                                 (line_of(AFTER, "the flipped line"), "true"))

    def test_pictures(self):
        profile = self.record("ledger", BEFORE)
        for chart, words in ((["source"], "the slow line"), (["branches"], "ledger.c"),
                             (["source", "--machine-code", "--jumps"], "ret")):
            function = ["--function", "post"] if "source" in chart else []
            for name in ("a.png", "a.svg", "a.pdf"):
                self.run_cli("export", *chart, *function, "-o", name, profile)
            svg = ElementTree.parse(self.directory / "a.svg").getroot()
            self.assertIn(words, "".join(svg.itertext()))

            png = (self.directory / "a.png").read_bytes()
            width, height = struct.unpack(">II", png[16:24])
            box = [float(number) for number in svg.get("viewBox").split()]
            self.assertAlmostEqual(width / height, box[2] / box[3], delta=0.05 * width / height)
            self.assertEqual(png[-8:-4], b"IEND")
            self.assertIn(words, self.tool("pdftotext", "a.pdf", "-"))
