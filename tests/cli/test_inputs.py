"""Files as other tools write them and as people pack them."""
import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile

from cli_test import CliTest

RUN = "version: 1\ncmd: ./a\nevents: Ir\nfn=main\n1 40\n"
CACHEGRIND = "cmd: ./a\nevents: Ir Dr\nfl=a.c\nfn=main\n1 5 .\n2 . 3\nsummary: 5 3\n"


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return data.getvalue()


class InputsTest(CliTest):
    def selves(self, text, *options):
        rows = self.ask("functions", *options, self.write("run", text))["functions"]
        return {row["name"]: row["self"] for row in rows if row["self"]}

    def info(self, contents):
        return self.ask("info", self.write("run", contents))

    def test_packings_give_the_plain_result(self):
        plain = RUN.encode()
        tar = io.BytesIO()
        with tarfile.open(fileobj=tar, mode="w:xz") as archive:
            archive.add(self.write("run.out", RUN), "ci/run.out")
        for packed in (
            gzip.compress(plain),
            bz2.compress(plain),
            lzma.compress(plain),
            tar.getvalue(),
            RUN.replace("\n", "\r\n").encode("utf-16"),
            b"\xfe\xff" + RUN.encode("utf-16-be"),
            zipped(
                {
                    "a/run.out": gzip.compress(plain),
                    "a/empty": "",
                    "log.txt": "done.\n",
                    "__MACOSX/a/._run.out": RUN,
                }
            ),
        ):
            info = self.info(packed)
            self.assertEqual((info["totals"], info["warnings"]), ({"Ir": 40}, []), packed[:8])

    def test_archives_have_limits(self):
        nested = RUN
        for _ in range(12):
            nested = zipped({"inner": nested})
        self.assertIn("nested deeper", self.refusal("info", self.write("deep.zip", nested)))
        many = zipped({str(number): "" for number in range(10001)})
        self.assertIn("more members", self.refusal("info", self.write("many.zip", many)))
        self.assertIn(
            "no readable file", self.refusal("info", self.write("none.zip", zipped({"a": "b"})))
        )

    def test_a_cut_archive_keeps_its_whole_files(self):
        data = zipped({"1": RUN, "2": RUN + "".join(f"fn=f{n}\n1 1\n" for n in range(900))})
        info = self.info(data[: len(data) // 2])
        self.assertGreaterEqual(info["totals"]["Ir"], 40)
        self.assertIn("ends early", info["warnings"][0]["message"])

    def test_a_file_counts_once_by_any_name(self):
        os.link(self.write("a", RUN), self.directory / "b")
        self.assertEqual(self.ask("info", "a", "./a", "b")["totals"], {"Ir": 40})

    def test_different_commands_are_named(self):
        info = self.ask("info", self.write("a", RUN), self.write("b", RUN.replace("./a", "./b")))
        self.assertEqual(info["commands"], ["./a", "./b"])
        self.assertIn("“./a”, “./b”", info["warnings"][0]["message"])

    def test_cachegrind(self):
        info = self.info(CACHEGRIND.replace("./a", "sh -c a\nx=1\n2 3"))
        self.assertEqual(
            (info["command"], info["totals"], info["warnings"]),
            ("sh -c a\nx=1\n2 3", {"Ir": 5, "Dr": 3}, []),
        )
        self.assertIn(
            "ends early", self.info(CACHEGRIND[: CACHEGRIND.index("2 .")])["warnings"][0]["message"]
        )

    def test_a_file_can_hold_a_comparison(self):
        for text in (
            "m;a 9 0\nm;b 0 4\n",
            "desc: Files compared: x; y\ncmd: p\nevents: Ir\n"
            "fl=p.c\nfn=a\n0 -9\nfn=b\n0 4\nsummary: -5\n",
        ):
            rows = self.ask("diff", self.write("run", text))["functions"]
            self.assertEqual(
                [(row["name"], row["base_self"], row["self"]) for row in rows[:2]],
                [("a", 9, 0), ("b", 0, 4)],
            )
        self.assertIn("only differences", self.refusal("diff", "--fail-above", "1", "run"))
        self.assertEqual(
            self.selves("step 1;step 2 30\nstep 1;step 3 5\n"), {"step 2": 30, "step 3": 5}
        )

    def test_fractions_scale_the_unit(self):
        self.assertEqual(
            self.selves("a;b 0.25\na;c 1.5e-3\na;d 2.\n"), {"b": 250000, "c": 1500, "d": 2000000}
        )
        self.assertEqual(self.selves("a;b 1e-9\na;c 3e-9\n"), {"b": 1000, "c": 3000})
        self.assertEqual(self.selves("a;b 1e3\na;c 80.\n"), {"b": 1000, "c": 80})

    def test_one_function_is_one_row(self):
        for first, second, name in [
            ("f (a.py:3)", "f (a.py:9)", "f"),
            ("block in f - /a b.rb:3", "block in f - /a b.rb:4", "block in f"),
            ("/x/a.py:C.f:3", "/x/a.py:C.f:4", "C.f"),
            ("a/B.f_[j]", "a/B.f_[0]", "a/B.f"),
            ("JS:~f /a.js:1:2", "LazyCompile:*f /a.js:1:2", "f"),
            ("_Z1fi", "f(int)", "f(int)"),
            ("_ZN1a1f17h0123456789abcdefE", "a::f::hfedcba9876543210", "a::f"),
            ("_RNvCs1234_1a1f", "a::f", "a::f"),
        ]:
            self.assertEqual(self.selves(f"main;{first} 2\nmain;{second} 3\n"), {name: 5})
        self.assertEqual(self.selves("events: E\nfn=_Z1fi'_Z1gv\n1 2\n"), {"f(int)'g()": 2})
        self.assertEqual(
            self.selves("m;JS:* /a.js:1:2 2\nm;JS:* /a.js:7:2 3\n"),
            {"(anonymous) (a.js:1)": 2, "(anonymous) (a.js:7)": 3},
        )
        self.assertEqual(self.selves("m;App\\Db->query 2\n"), {"App\\Db->query": 2})

    def test_compiled_copies_are_one_function(self):
        sample = "node 7 1.0{0}: 1 cycles:\n\t80 JS:{1}f /a.js:1:2+0x4 (/tmp/jitted-7-{0}.so)\n\n"
        self.assertEqual(self.selves(sample.format(1, "~") + sample.format(2, "*")), {"f": 2})

    def test_threads_in_stacks_are_threads_and_survive_converting(self):
        text = (
            'process 7:"python -c a; b";thread (7): main;f (a.py:1);sys_[k] 2\n'
            'process 8:"python";thread (8);f (a.py:2) 3\n'
        )
        self.assertEqual([thread["total"] for thread in self.info(text)["threads"]], [3, 2])
        self.assertEqual(self.selves(text, "--hide-system"), {"f": 5})
        self.run_cli("convert", "-o", "again.folded", "run")
        self.assertEqual((self.directory / "again.folded").read_text(), text)
        austin = self.info(
            "# austin: 3.6.0\nP1;T0:1;a.py:f:1 160,0,-8\nP1;T0:2;a.py:f:1 110,1,64\n"
        )
        self.assertEqual(
            (len(austin["threads"]), austin["totals"]),
            (2, {"microseconds": 270, "cpu(us)": 160, "allocated(bytes)": 64, "freed(bytes)": 8}),
        )

    def test_perf_script_with_few_fields(self):
        frames = "\t            1100 spin{0}\n\t            1140 main{0}\n\n"
        for text in (
            ("app    40 \n" + frames.format(" (/app)")) * 2,
            ("\n" + frames.format("")) * 2,
            "app 40 cycles:\n1100 spin (/app)\n1140 main (/app)\n\n" * 2,
            "             app    40             1100 spin (/app)\n" * 2,
            "BFD: DWARF error\n" * 99 + ("app 40 1.0: cycles:\n" + frames.format(" (/app)")) * 2,
        ):
            self.assertEqual(self.selves(text), {"spin": 2}, text)
            self.assertEqual(self.info(text)["warnings"], [])
