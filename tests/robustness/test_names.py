"""Whatever a profile calls things, it comes out as text."""
from xml.etree import ElementTree

from cli_test import CliTest

NAMES = [b'<b>&"', b"=1+1", b"$(touch x)", b"%s%n", b"a\tb", b"bad\xff\xc0", b"\x1b[2J", b'"q\\',
         b"@x", b"-->]]>", b"|{`", b"a\x01\xef\xbf\xbe"]
SHOWN = [name.decode(errors="replace").replace("\ufffe", "\ufffd") for name in NAMES]
REPORTS = [["info"], ["functions"], ["calls"], ["lines"], ["branches"], ["heat"], ["findings"],
           ["heat", "--by", "object"], ["heat", "--by", "file"], ["diff", "--base", "p"],
           ["instructions", "--function", "=1+1"]]
SVG_TAGS = {"svg", "defs", "g", "path", "rect", "clipPath", "linearGradient", "stop", "text",
            "tspan", "title"}


def make_callgrind():
    """Each name is a function, its file and its object, and calls the next."""
    text = b"cmd: %s\ndesc: %s: x\npositions: instr line\n" % (b" ".join(NAMES), NAMES[6])
    text += b"event: Ir : %s\nevents: Ir =1+1\n" % NAMES[0]
    for index, (name, callee) in enumerate(zip(NAMES, NAMES[1:] + NAMES[:1])):
        text += b"ob=%s\nfl=%s\nfn=%s\n16 3 1000\njcnd=500/1000 8 1\n16 3\n" % (name, name, name)
        text += b"cob=%s\ncfi=%s\ncfn=%s\ncalls=1 0 0\n" % (callee, callee, callee)
        text += b"20 4 %d\n" % (1000 * (len(NAMES) - 1 - index))
    return text + b"\x1b[2J\xff%n\nfn=(\x1b)\n"


def make_samples():
    """Each name is a thread and a function."""
    return b"".join(b"%s %d %d.000000: 1 cycles:\n\t10 %s+0x1 (/a)\n\t20 main+0x1 (/a)\n\n"
                    % (name, index, index, name) for index, name in enumerate([b"a"] + NAMES, 1))


class Names(CliTest):
    def setUp(self):
        super().setUp()
        self.write("p", make_callgrind())
        self.write("samples", make_samples())

    def tearDown(self):
        self.assertFalse((self.directory / "x").exists())

    def reports(self, *options):
        for arguments in [report + ["p"] for report in REPORTS] + [["info", "samples"],
                                                                   ["heat", "samples"]]:
            yield arguments, *self.finish(self.start(*arguments, *options))

    def test_json(self):
        for arguments in REPORTS:
            self.ask(*arguments, "p")
        for key in ["name", "file", "object"]:
            self.assertCountEqual([row[key] for row in self.ask("functions", "p")["functions"]],
                                  SHOWN)

    def test_tables_and_messages(self):
        for arguments, output, messages in self.reports():
            with self.subTest(arguments):
                self.assertNotRegex(output + messages, "[\x00-\x09\x0b-\x1f]")
        table = self.run_cli("functions", "p")
        for name in SHOWN[:4]:
            self.assertIn(name, table)

    def test_tsv(self):
        for arguments, output, _ in self.reports("--tsv"):
            with self.subTest(arguments):
                rows = [line.split("\t") for line in output.splitlines()]
                table = rows[rows.index([""]) + 1:] if [""] in rows else rows
                self.assertLessEqual(len({len(row) for row in table if row != [""]}), 1)
                for row in rows:
                    for field in row:
                        self.assertNotRegex(field, r'^[=@+"]|^-\D|[\x00-\x1f]')

    def test_a_file_name(self):
        for name in SHOWN:
            self.assertNotRegex(self.refusal("info", "missing " + name), "[\x00-\x09\x0b-\x1f]")

    def test_charts(self):
        for chart, profile in [("graph", "p"), ("heat", "p"), ("source", "p"), ("flame", "p"),
                               ("heat", "samples"), ("flame", "samples"), ("timeline", "samples"),
                               ("overview", "p")]:
            with self.subTest(chart=chart, profile=profile):
                self.run_cli("export", chart, "-o", "chart.svg", profile)
                nodes = list(ElementTree.parse(self.directory / "chart.svg").iter())
                tags = {node.tag.partition("}")[2] for node in nodes}
                self.assertLessEqual({"text", "title"}, tags)
                self.assertLessEqual(tags, SVG_TAGS)
                if chart != "source":
                    self.assertIn(SHOWN[0], "".join(node.text for node in nodes
                                                    if node.tag.endswith("}title")))
                self.run_cli("export", chart, "-o", "chart.pdf", profile)
                self.assertTrue((self.directory / "chart.pdf").read_bytes().endswith(b"%%EOF\n"))

    def test_convert(self):
        self.run_cli("convert", "--command", "one\nfn=two", "-o", "copy", "p")
        self.assertEqual(self.ask("functions", "copy"), self.ask("functions", "p"))
        self.assertEqual(self.ask("info", "copy")["command"], "one fn=two")
