"""V8 profiles of generated scripts, shown by their source maps."""
import base64
import json
import string

from cli_test import CliTest
from desktop import Desktop

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
ORIGINAL = """class Basket {
  constructor() { this.items = []; }
}
const double = (x: number) => x * 2;
function addUp(n: number) {
  let sum = 0;
  return sum + n;
}
"""
MINIFIED = ('"é😀";class t{constructor(){this.items=[]}}const e=n=>2*n;'
            '(function(o){let r=0;return r+o})(1);\n')
# Text in the script, then the original's line, column and name.
PLACES = [("t{", 0, 6, 0), ("constructor", 1, 2), ("this", 1, 18), ("e=n", 3, 6, 1), ("n=>", 3, 15),
          ("2*n", 3, 30), ("function", 4, 0), ("let", 5, 2), ("return", 6, 2)]
EXPECTED = {"Basket": 1, "double": 2, "addUp": 3}


def encode(number):
    bits, text = abs(number) << 1 | (number < 0), ""
    while bits >= 32:
        bits, text = bits >> 5, text + DIGITS[bits & 31 | 32]
    return text + DIGITS[bits]


def find(script, text):
    lines = script[:script.index(text)].split("\n")
    return len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2


def make_map(script, places, **rest):
    lines, last = [[] for _ in script.split("\n")], [0] * 5
    for text, *original in places:
        line, column = find(script, text)
        fields = [column, 0, *original]
        last[0] = last[0] if lines[line] else 0
        lines[line].append("".join(encode(now - before) for now, before in zip(fields, last)))
        last[:len(fields)] = fields
    return {"version": 3, "sources": ["src/basket.ts"], "names": ["Basket", "double"],
            "sourcesContent": [ORIGINAL], "mappings": ";".join(map(",".join, lines)), **rest}


MAP = make_map(MINIFIED, PLACES)


class SourceMaps(CliTest):
    def record(self, script=MINIFIED, functions=(("t", "(){this"), ("e", "n=>"), ("", "(o)")),
               ticks=({"line": 1, "ticks": 1},)):
        nodes = [{"id": i, "positionTicks": ticks,
                  "callFrame": {"functionName": name, "url": "http://host/app.js?v=1",
                                **dict(zip(("lineNumber", "columnNumber"), find(script, text)))}}
                 for i, (name, text) in enumerate(functions, 1)]
        samples = [node["id"] for node in nodes for _ in range(node["id"])]
        self.profile = {"nodes": nodes, "samples": samples, "timeDeltas": [1] * len(samples)}
        self.write("run", json.dumps(self.profile))

    def build(self, source_map=MAP, script=MINIFIED, name="app.js.map", comment=""):
        self.write("app.js", script + comment)
        self.write(name, source_map if isinstance(source_map, str) else json.dumps(source_map))

    def functions(self, *options):
        return {row["name"]: row["self"]
                for row in self.ask("functions", "--event=samples", *options, "run")["functions"]}

    def lines(self):
        return {row["line"] or 0: row["self"]
                for row in self.ask("lines", "--event=samples", "run")["lines"]}

    def test_beside_the_script(self):
        self.record()
        self.build()
        self.assertEqual(self.functions(), EXPECTED)
        self.assertEqual({row["file"] for row in self.ask("functions", "run")["functions"]},
                         {str(self.directory.resolve() / "src/basket.ts")})

    def test_named_by_the_script(self):
        self.record()
        self.build(name="my map.json", comment="//# sourceMappingURL=my%20map.json\r\n")
        self.assertEqual(self.functions(), EXPECTED)

    def test_inline_and_in_a_source_folder(self):
        self.record()
        (self.directory / "dist").mkdir()
        self.write("dist/app.js", MINIFIED + "//# sourceMappingURL=data:application/json;base64,"
                   + base64.b64encode(json.dumps(MAP).encode()).decode())
        self.assertEqual(self.functions("--source-dir=dist"), EXPECTED)

    def test_in_a_source_folder_of_the_preferences(self):
        self.record()
        (self.directory / "dist").mkdir()
        self.write("dist/app.js", MINIFIED)
        self.write("dist/app.js.map", json.dumps(MAP))
        with Desktop(settings={"source-dirs": f"['{self.directory}/dist']"}) as desktop:
            self.assertIn("addUp", desktop.launch(self.directory / "run").export_texts())

    def test_an_index_map(self):
        script = "\n" + MINIFIED
        self.record(script)
        self.build({"version": 3, "sections": [
            {"offset": {"line": 0, "column": 0},
             "map": {"sources": ["a"], "names": ["b"], "mappings": "AAAAA"}},
            {"map": MAP, "offset": {"line": 1, "column": 0}}]}, script)
        self.assertEqual(self.functions(), EXPECTED)

    def test_a_minified_function_of_several_lines_gets_none(self):
        self.record()
        self.build()
        self.assertEqual(self.lines(), {2: 1, 4: 2, 0: 3})

    def test_the_columns_of_a_trace_give_lines(self):
        self.record()
        self.build()
        data = {"cpuProfile": {"nodes": self.profile["nodes"], "samples": [3, 3, 3]},
                "timeDeltas": [1, 1, 1], "lines": [1, 1, 1],
                "columns": [find(MINIFIED, text)[1] + 1 for text in ("let", "return", "r+o")]}
        self.write("run",
                   json.dumps([{"ph": "P", "name": "ProfileChunk", "ts": 0,
                                "args": {"data": data}}]))
        self.assertEqual(self.lines(), {6: 1, 7: 2})

    def test_compiled_lines_lead_to_their_originals(self):
        script = "function addUp(n) {\n    let sum = 0;\n    return sum + n;\n}\n"
        self.record(script, [("addUp", "(n)")], [{"line": 3, "ticks": 1}])
        self.build(make_map(script, PLACES[-3:]), script)
        self.assertEqual(self.lines(), {7: 1})

    def test_the_text_comes_from_the_map_even_for_a_function_without_lines(self):
        self.record()
        self.build()
        (self.directory / "src").mkdir()
        self.write("src/basket.ts", "edited since\n" * 9)
        for function, text in (("double", "x * 2"), ("addUp", "function addUp(n: number)")):
            self.run_cli("export", "source", "--function", function, "-o", "out.tsv", "run")
            self.assertIn(text, (self.directory / "out.tsv").read_text())

    def test_the_map_of_another_build_is_not_used(self):
        self.record()
        self.build(make_map("var v;" + MINIFIED, PLACES), "var v;" + MINIFIED)
        self.assertEqual(self.functions(), {"t": 1, "e": 2, "(anonymous)": 3})
        self.assertIn("not the one that ran", self.finish(self.start("functions", "run"))[1])

    def test_a_damaged_map_is_told(self):
        self.record()
        for damaged in (json.dumps(MAP)[:-9], {**MAP, "mappings": "AAA"}, {**MAP, "sources": []},
                        ""):
            self.build(damaged)
            self.assertRegex(self.finish(self.start("functions", "run"))[1],
                             "app.js is not used: .*damaged")
