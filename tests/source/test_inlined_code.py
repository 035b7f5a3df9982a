"""Inlined library code costs the line that calls it. addr2line says which that is."""
import collections
import re
import shutil
import subprocess

from cli_test import TOP, CliTest

SOURCE = TOP / "tests/source/fixtures/roster.cpp"
GUILTY = next(
    number for number, text in enumerate(SOURCE.read_text().splitlines(), 1) if "// guilty" in text
)
BUILDS = [["g++"], ["g++", "-flto"], ["clang++", "-gdwarf-4"]]


class InlinedCode(CliTest):
    def tool(self, *command):
        return subprocess.run(
            command, cwd=self.directory, check=True, text=True, capture_output=True
        ).stdout

    def build(self, compiler, source=SOURCE):
        if not shutil.which(compiler[0]):
            self.skipTest(f"needs {compiler[0]}")
        self.tool(*compiler, "-O2", "-g", source, "-o", "roster")

    def callgrind(self, *options, name="run"):
        self.tool(
            "valgrind",
            "--tool=callgrind",
            *options,
            f"--callgrind-out-file={name}",
            "./roster",
            "3000",
        )

    def perf(self, *options):
        try:
            self.tool(
                "perf",
                "record",
                "--no-buildid-cache",
                "-e",
                "cpu-clock:u",
                "-F",
                "2000",
                *options,
                "-o",
                "run",
                "./roster",
                "400000",
            )
        except subprocess.CalledProcessError as error:
            self.skipTest(f"perf may not record here: {error.stderr}")

    def own_lines(self, *options):
        return {
            row["line"]: row["self"]
            for row in self.ask("lines", *options, "run")["lines"]
            if row["file"] == str(SOURCE) and row["line"]
        }

    def assert_agrees_with_addr2line(self):
        costs = {
            row["address"]: row["self"]
            for row in self.ask("instructions", "--show-inlined=none", "--function=main", "run")[
                "instructions"
            ]
        }
        answers = self.tool("addr2line", "-a", "-i", "-e", "roster", *map(hex, costs))
        wanted, lineless = collections.Counter(), 0
        for address, frames in re.findall(r"^(0x\w+)\n((?:[^0].*\n)+)", answers, re.M):
            # With LTO, addr2line takes the innermost file from the wrong unit.
            lines = re.findall(r"(?:roster\.cpp|<artificial>):(\d+)", frames)
            if re.search(r":[0?]", frames):
                lineless += costs[int(address, 16)]
            elif lines:
                wanted[int(lines[0])] += costs[int(address, 16)]
        ours = self.own_lines()
        self.assertLess(lineless, wanted[GUILTY] / 20)
        for line in {*ours, *wanted}:
            self.assertIn(ours.get(line, 0) - wanted[line], range(lineless + 1), line)

    def assert_names_the_guilty_line(self):
        (line,) = [
            row for row in self.ask("findings", "run")["findings"] if row["kind"] == "hot-line"
        ]
        self.assertEqual((line["file"], line["line"]), (str(SOURCE), GUILTY))

    def test_callgrind(self):
        for compiler in BUILDS:
            with self.subTest(compiler):
                self.build(compiler)
                self.callgrind("--dump-instr=yes", "--collect-jumps=yes")
                self.assert_agrees_with_addr2line()
                self.assert_names_the_guilty_line()
                self.assertLess(
                    self.own_lines("--show-inlined=none").get(GUILTY, 0),
                    self.own_lines()[GUILTY] / 100,
                )
                busiest = max(
                    self.ask("branches", "run")["branches"], key=lambda row: row["executed"]
                )
                self.assertEqual(busiest["line"], GUILTY)

    def test_perf(self):
        for compiler, recording in zip(BUILDS, [["-g"], [], ["--call-graph=dwarf"]]):
            with self.subTest(compiler):
                self.build(compiler)
                self.perf(*recording)
                self.assert_agrees_with_addr2line()
                self.assert_names_the_guilty_line()

    def test_each_mode_adds_up_and_has_its_functions(self):
        self.build(BUILDS[0])
        self.perf("--call-graph=dwarf")
        for mode, hottest, is_inlined in [
            ("own", "Roster::add", True),
            ("all", "__", True),
            ("none", "main", False),
        ]:
            answer = self.ask("functions", "--show-inlined", mode, "run")
            self.assertEqual(sum(row["self"] for row in answer["functions"]), answer["total"])
            self.assertIn(hottest, answer["functions"][0]["name"])
            self.assertEqual(answer["functions"][0]["inlined"], is_inlined)

    def test_machine_code_marks_what_it_leaves_out(self):
        self.build(BUILDS[0])
        self.perf()
        dump = self.tool("objdump", "-d", "--no-show-raw-insn", "roster")
        starts = [int(address, 16) for address in re.findall(r"^ *([0-9a-f]+):\t", dump, re.M)]
        following = dict(zip(starts, starts[1:]))
        options = ["source", "--machine-code", "--show-inlined=all", "run", "-o"]
        self.run_cli("export", *options, "code.tsv")
        self.run_cli("export", *options, "code.pdf")
        rows = (self.directory / "code.tsv").read_text().splitlines()[1:]
        shown = [int(row.split("\t")[2]) for row in rows]
        marks = re.findall(r"(\d+) bytes? of code", self.tool("pdftotext", "code.pdf", "-"))
        self.assertEqual(
            sorted(map(int, marks)),
            sorted(b - following[a] for a, b in zip(shown, shown[1:]) if b != following[a]),
        )
        self.assertRegex("\n".join(rows), r"\t(j[a-z]+|b\.[a-z]+|cbn?z) ")

    def test_nothing_is_guessed(self):
        def notice():
            return self.finish(
                self.start("export", "source", "--function=main", "-o", "main.svg", "run")
            )[1]

        self.build(BUILDS[0])
        self.callgrind()
        self.assertRegex(notice(), r"(?s)9\d\.\d.* lies in inlined library code.*--dump-instr")
        self.callgrind("--dump-instr=yes")
        self.assertEqual(notice(), "")
        recorded = self.own_lines("--show-inlined=none")
        # The same instructions, and the same lines of headers.
        self.build(BUILDS[0], self.write("roster.cpp", "\n" + SOURCE.read_text()))
        self.assertEqual(self.own_lines(), recorded)
        self.assertIn("takes the binary as it was profiled", notice())

    def test_system_code_of_each_language_is_hidden(self):
        system = {
            "core::fmt::write": "/rustc/abc/library/core/src/fmt/mod.rs",
            "<&T as core::fmt::Display>::fmt": "/rustc/abc/library/core/src/fmt/mod.rs",
            "runtime.mallocgc": "/opt/go/src/runtime/malloc.go",
            "net/http.(*conn).serve": "/opt/go/src/net/http/server.go",
            "java.util.HashMap.get(Object)": "java/util/HashMap.java",
            "decode": "/usr/lib/python3.11/json/decoder.py",
            "readFileSync": "node:fs",
        }
        own = {
            "main.run": "/home/ann/go/src/app/main.go",
            "sun.part.0": "sky.c",
            "app::net::send": "src/net/mod.rs",
            "app::disk::send": "src/disk/mod.rs",
            "<&T as core::ops::Add<app::Size>>::add": "src/size.rs",
            "app::only_collects": "/rustc/abc/library/alloc/src/vec/mod.rs",
        }
        calls = "".join(
            f"cfl={file}\ncfn={name}\ncalls=1 1\n1 1\n" for name, file in {**system, **own}.items()
        )
        costs = "".join(f"fl={file}\nfn={name}\n1 1\n" for name, file in {**system, **own}.items())
        self.write("run", f"events: Ir\nfl=m.c\nfn=main\n1 1\n{calls}{costs}")
        self.assertCountEqual(
            [row["name"] for row in self.ask("functions", "--hide-system", "run")["functions"]],
            ["main", *own],
        )
        self.assertRegex(self.run_cli("functions", "run"), r"app::net::send +net/mod\.rs")
