"""A chart shows the same in each kind of picture."""
import subprocess
from xml.etree import ElementTree

from cli_test import TOP, CliTest
from pictures import compare_pictures

TINY = ("--symbols", TOP / "tests/heat/tiny.symbol", TOP / "tests/heat/tiny.dat")


class PicturesTest(CliTest):
    def tool(self, *command):
        return subprocess.run(command, cwd=self.directory, check=True, capture_output=True).stdout

    def check(self, chart, arguments, words):
        for kind in "png", "svg", "pdf":
            self.run_cli("export", chart, "-o", self.write(f"a.{kind}", "old"), *arguments)
        in_svg = "".join(ElementTree.parse(self.directory / "a.svg").getroot().itertext())
        in_pdf = self.tool("pdftotext", "a.pdf", "-").decode()
        for word in words:
            self.assertIn(word, in_svg)
            self.assertIn(word, in_pdf)
        self.tool("pdftoppm", "-png", "-singlefile", "a.pdf", "page")
        self.assertGreater(
            compare_pictures(self.directory / "a.png", self.directory / "page.png"), 0.9)

    def test_heat(self):
        self.check("heat", TINY, ["memcpy", "E32Main", "Io"])

    def test_timeline(self):
        self.check("timeline", TINY, ["Main", "Io"])

    def test_comparisons(self):
        new = self.write("new.folded", "main;fresh 50\nmain 10\n")
        old = self.write("old.folded", "main;stale 70\nmain 10\n")
        self.check("graph", ("--function", "main", "--base", old, new), ["fresh", "stale", "87.5"])
        self.check("flame", ("--function", "main", "--base", old, new), ["main", "fresh"])
