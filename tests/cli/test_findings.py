"""Findings and comparison on a program with planted problems, profiled by Valgrind."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = (Path(__file__).parent / "programs/planted.c").read_text()


def line_of(comment, source=SOURCE):
    return next(n for n, line in enumerate(source.splitlines(), 1) if f"/* {comment} */" in line)


def ask(*arguments):
    return json.loads(subprocess.check_output([os.environ["HEATLINE_CLI"], *arguments, "--json"]))


class Planted(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        directory = tempfile.TemporaryDirectory()
        cls.addClassCleanup(directory.cleanup)
        cls.folder = Path(directory.name)
        cls.planted = cls.record("planted", SOURCE, ["--branch-sim=yes"], [])
        cls.even = cls.record("renamed", "\n\n\n" + SOURCE, [], ["even"])

    @classmethod
    def record(cls, name, source, options, arguments):
        folder = cls.folder / name
        folder.mkdir()
        (folder / "planted.c").write_text(source)
        subprocess.run(["gcc", "-g", "-O1", "-pthread", "planted.c", "-o", name], cwd=folder,
                       check=True)
        subprocess.run(["valgrind", "-q", "--tool=callgrind", "--separate-threads=yes",
                        "--dump-instr=yes", "--collect-jumps=yes", "--callgrind-out-file=out",
                        *options, f"./{name}", *arguments], cwd=folder, check=True)
        return sorted(folder.glob("out-*"))

    def find(self, kind, files):
        return [row for row in ask("findings", *files)["findings"] if row["kind"] == kind]

    def test_the_slow_call(self):
        call, = [row for row in self.find("hot-call", self.planted) if row["callee"] == "malloc"]
        self.assertEqual((call["line"], call["count"]), (line_of("the slow call"), 20000))
        self.assertIn("40 per call of add_row", call["message"])

    def test_the_coin_flip(self):
        branch, = self.find("unpredictable-branch", self.planted)
        self.assertEqual((branch["function"], branch["line"]),
                         ("flip_coins", line_of("the coin flip")))
        self.assertIn("is mispredicted in", branch["message"])

    def test_bias_is_not_called_misprediction(self):
        branch, = self.find("unpredictable-branch", self.even)
        self.assertEqual(branch["function"], "flip_coins")
        self.assertIn("does not say whether it is mispredicted", branch["message"])

    def test_the_overloaded_thread(self):
        imbalance, = self.find("thread-imbalance", self.planted)
        self.assertEqual((imbalance["thread"], imbalance["function"]), ("thread 5", "resize"))
        self.assertIn("reuses thread numbers", imbalance["message"])

    def test_even_threads_are_no_finding(self):
        self.assertEqual(self.find("thread-imbalance", self.even), [])

    def test_a_line_of_several_functions(self):
        shared = self.folder / "shared"
        shared.write_text("events: Ir\nfl=a.c\nfn=f\n7 400\n8 100\nfn=g\n7 300\n9 195\nfn=h\n7 5\n")
        line, = self.find("hot-line", [shared])
        self.assertEqual(line["message"],
                         "a.c:7, in f and other functions, takes 70.5\u00a0% of all cost.")

    def test_a_flat_profile_has_no_findings(self):
        flat = self.folder / "flat"
        flat.write_text("events: Ir\n" + "".join(f"fn=f{i}\n1 10\n" for i in range(8)))
        self.assertEqual(ask("findings", flat)["findings"], [])

    def test_bytecode_is_named_by_its_index(self):
        (self.folder / "run.ec").write_text("M 2 < SystemAppCL, Lshop/Till;, sum, (I)I >\n"
                                            "\t15\tforwbranch < 5000, 5000 > 50.0% taken\n")
        branch, = self.find("unpredictable-branch", [self.folder / "run.ec"])
        self.assertIn("The branch at @15 in", branch["message"])

    def test_long_names_are_cut_in_sentences(self):
        for name, shown in [("f'2'g'main", "f'…"), ("f'2", "f'2"), ("é" * 99, "é" * 80 + "…")]:
            (self.folder / "long").write_text(f"events: Ir\nfn={name}\n1 10\n", "utf-8")
            hot, = self.find("hot-function", [self.folder / "long"])
            self.assertEqual((hot["function"], hot["message"].split()[0]), (name, shown))

    def test_a_fix_shows_across_a_rename(self):
        bases = [f"--base={path}" for path in self.planted]
        rows = ask("diff", *bases, *self.even)["functions"]
        self.assertEqual((rows[0]["name"], rows[0]["status"]), ("resize", None))
        self.assertLess(rows[0]["self"], rows[0]["base_self"] / 10)
        coins, = [row for row in rows if row["name"] == "flip_coins"]
        self.assertEqual(coins["self"], coins["base_self"])
