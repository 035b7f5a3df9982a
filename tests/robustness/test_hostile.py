"""Inputs and outputs that are huge, endless or broken each get a clear answer."""
import gzip
import json
import os
import resource
import signal
import threading
import time
import zipfile
from pathlib import Path

from cli_test import SEEDS, CliTest

LARGEST = 2**64 - 1
SMALL = "events: Ir\nfl=a.c\nfn=main\n1 5\n"
TEXT_SEEDS = ["callgrind/parts.out", "kuroko/caught.trace", "jikes/gate.ec", "jikes/gate.dc",
              "perf/plain.txt", "folded/stacks.folded"]


class Streams(CliTest):
    def pipe(self, start, repeated=b""):
        """A descriptor that gives START, then REPEATED for as long as anyone reads."""
        reader, writer = os.pipe()

        def feed():
            try:
                os.write(writer, start)
                while repeated:
                    os.write(writer, repeated)
            except BrokenPipeError:
                pass
            os.close(writer)

        threading.Thread(target=feed, daemon=True).start()
        self.addCleanup(os.close, reader)
        return reader

    def test_standard_input_and_pipes(self):
        for seed in TEXT_SEEDS + ["symbian/container.dat", "callgrind/script.out.gz"]:
            with self.subTest(seed):
                contents = (SEEDS / seed).read_bytes()
                expected = self.ask("functions", SEEDS / seed)
                self.assertEqual(self.ask("functions", "-", stdin=self.pipe(contents)), expected)
                named = self.pipe(contents)
                self.assertEqual(self.ask("functions", f"/dev/fd/{named}", pass_fds=[named]),
                                 expected)

    def test_a_gigabyte_without_a_newline(self):
        for seed in TEXT_SEEDS:
            with self.subTest(seed):
                path = self.write("long", (SEEDS / seed).read_bytes() + b"x" * (1 << 20))
                os.truncate(path, 1 << 30)
                info = self.ask("info", path)
                self.assertEqual(info["totals"], self.ask("info", SEEDS / seed)["totals"])
                self.assertRegex(str(info["warnings"]), r"16\sMiB|16\\xa0MiB")

    def test_gzip_of_endless_zeros(self):
        zeros = gzip.compress(bytes(1 << 20))
        self.refusal("info", "-", stdin=self.pipe(b"", zeros))
        info = self.ask("info", "-", stdin=self.pipe(gzip.compress(SMALL.encode()), zeros))
        self.assertEqual(info["totals"], {"Ir": 5})
        self.assertTrue(info["warnings"])

    def test_a_directory_or_device_as_the_profile(self):
        for path in [str(self.directory), "/dev/zero", "/dev/null"]:
            self.assertIn(path, self.refusal("info", path))

    def test_a_file_that_shrinks(self):
        line = b"1 1\n"
        path = self.write("shrinks", SMALL.encode() + line * (16 << 20))
        child = self.start("info", "--json", path)
        while child.poll() is None and not read_position(child.pid, path):
            time.sleep(0.001)
        child.send_signal(signal.SIGSTOP)
        stopped_early = 0 < read_position(child.pid, path) < 48 << 20
        os.truncate(path, 0)
        child.send_signal(signal.SIGCONT)
        info = json.loads(self.finish(child)[0])
        if not stopped_early:
            self.skipTest("the file was read before it could shrink")
        self.assertLess(info["totals"]["Ir"], 16 << 20)
        self.assertIn("shrinks", str(info["warnings"]))


def read_position(pid, path):
    """How far a process has read a file; 0 if it does not have it open."""
    try:
        for link in Path(f"/proc/{pid}/fd").iterdir():
            if link.readlink() == path:
                return int(Path(f"/proc/{pid}/fdinfo/{link.name}").read_text().split()[1])
    except OSError:
        pass
    return 0


class Numbers(CliTest):
    def test_ids_near_the_largest(self):
        path = self.write("ids", f"events: Ir\nfl=({LARGEST}) a.c\nfn=({LARGEST}) f\n1 5\n"
                                 f"fn=({LARGEST - 2**32}) g\n1 7\nfn=({LARGEST})\n1 1\n")
        costs = {row["name"]: row["self"] for row in self.ask("functions", path)["functions"]}
        self.assertEqual(costs, {"f": 6, "g": 7})

    def test_sums_never_wrap(self):
        big = LARGEST - 9
        for text in [f"events: Ir\nfn=f\n1 {big}\nfn=g\n1 20\n",
                     f"events: Ir\nfn=f\n1 {big}\nevents: Ir\nfn=f\n1 20\n",
                     f"events: Ir\nfn=f\n1 {big}\n1 {2**64 + 20}\n",
                     f"f {big}\ng 20\n",
                     f"a 1 1.0: {big} cycles: 1 f+0x1 (/a)\na 1 2.0: 20 cycles: 1 f+0x1 (/a)\n",
                     f"M 2 {{LC; f ()V}}\n\t1\tforwbranch < {big}, 20 >\n"]:
            with self.subTest(text):
                child = self.start("functions", "--json", self.write("sums", text))
                output, messages = self.finish(child, 0, 1)
                self.assertIn("sums", messages)
                if child.returncode == 0:
                    self.assertGreaterEqual(json.loads(output)["total"], big)

    def test_derived_costs_and_calls_never_wrap(self):
        call = f"cfn=g\ncalls={2**63 + 1} 1\n1 {2**63 + 1}\n"
        path = self.write("sums", f"event: X = 4 Ir\nevents: Ir\nfn=f\n1 {2**63}\n" + call * 2)
        self.assertEqual(self.ask("functions", "--event", "X", path)["total"], LARGEST)
        row = self.ask("calls", path)["calls"][0]
        self.assertEqual((row["count"], row["inclusive"]), (LARGEST, LARGEST))

    def test_one_byte_buckets_over_four_gigabytes(self):
        heat = self.ask("heat", "--by", "address", "--bucket-size", "1", "--range", "0-ffffffff",
                        SEEDS / "symbian/edges.dat")
        self.assertEqual(sum(bucket["total"] for bucket in heat["buckets"]), heat["counted"])

    def test_too_many_events(self):
        names = " ".join(f"e{i}" for i in range(257))
        self.assertIn("256", self.refusal("info", self.write("wide", f"events: {names}\n")))


class NamedFiles(CliTest):
    def test_a_directory_device_or_fifo_as_source_and_binary(self):
        os.mkfifo(self.directory / "fifo")
        for name in [self.directory, "/dev/zero", self.directory / "fifo"]:
            with self.subTest(name):
                path = self.write("p", f"positions: instr line\nevents: Ir\nob={name}\nfl={name}\n"
                                       "fn=f\n0x10 3 5\n")
                self.run_cli("export", "source", "-o", "source.svg", path)
                rows = self.ask("instructions", "--function", "f", path)["instructions"]
                self.assertEqual([(row["self"], row["text"]) for row in rows], [(5, None)])

    def test_a_jar_entry_that_inflates_hugely(self):
        with zipfile.ZipFile(self.directory / "bomb.jar", "w", zipfile.ZIP_DEFLATED) as jar:
            jar.writestr("depot/Gate.class", b"\xca\xfe\xba\xbe" + bytes(64 << 20))
        info = self.ask("info", "--classpath", "bomb.jar", SEEDS / "jikes/gate.ec")
        self.assertIn("16 MiB", str(info["warnings"]))


class Outputs(CliTest):
    def setUp(self):
        super().setUp()
        self.profile = self.write(
            "p", "events: Ir\n" + "".join(f"fn=f{i}\n1 {i}\n" for i in range(20000)))

    def test_a_full_disk(self):
        with open("/dev/full", "wb") as full:
            for form in [[], ["--json"], ["--tsv"]]:
                self.assertIn("No space", self.refusal("functions", *form, "p", stdout=full))

    def test_a_failed_write_keeps_the_old_file(self):
        for *command, name in [("convert", "old.out"), ("export", "heat", "old.svg"),
                               ("export", "heat", "old.png"), ("export", "heat", "old.pdf")]:
            with self.subTest(name):
                old = self.write(name, "old")
                before = set(self.directory.iterdir())
                # Python ignores SIGXFSZ, and with that inherited the limit acts as a full disk.
                self.assertIn(name, self.refusal(*command, "-o", name, "p", restore_signals=False,
                                                 limits={resource.RLIMIT_FSIZE: 1000}))
                self.assertEqual(old.read_text(), "old")
                self.assertEqual(set(self.directory.iterdir()), before)

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.finish(self.start("functions", "--json", "p", stdout=writer), 1, -signal.SIGPIPE)
        self.refusal("functions", "--json", "p", stdout=writer, restore_signals=False)


class Sizes(CliTest):
    MILLION = 1_000_000

    def test_a_million_functions_in_one_chain(self):
        path = self.write("chain", "events: Ir\n" + "".join(
            f"fn=f{i}\n1 1\ncfn=f{i + 1}\ncalls=1 1\n1 {self.MILLION - i - 1}\n"
            for i in range(self.MILLION)))
        top = self.ask("functions", "--limit", "1", path)
        self.assertEqual(top["total"], self.MILLION)
        self.assertEqual((top["functions"][0]["name"], top["functions"][0]["inclusive"]),
                         ("f0", self.MILLION))
        self.run_cli("export", "flame", "-o", "flame.svg", path)

    def test_a_stack_a_million_deep(self):
        text = "main 1\n" + ";".join(f"f{i % 1000}" for i in range(self.MILLION)) + " 7\n"
        path = self.write("deep", text)
        top = self.ask("functions", "--limit", "1", path)["functions"][0]
        self.assertEqual((top["name"], top["inclusive"]), ("f999", 7))
        self.run_cli("convert", "-o", "deep.out", path)
        self.run_cli("convert", "-o", "deep.folded", path)
        self.assertCountEqual((self.directory / "deep.folded").read_text().splitlines(),
                              text.splitlines())

    def test_two_thousand_thread_files(self):
        names = [self.write(f"t-{i}", f"thread: {i}\nevents: Ir\nfn=work\n1 {i}\n").name
                 for i in range(1, 2001)]
        self.run_cli("convert", "-o", "all", *names, limits={resource.RLIMIT_NOFILE: 64})
        threads = self.ask("heat", "all")["threads"]
        self.assertEqual({thread["name"]: thread["total"] for thread in threads},
                         {f"thread {i}": i for i in range(1, 2001)})
