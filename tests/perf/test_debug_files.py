"""Which files name the code of a perf.data, and which must not."""
import os
import re
import shutil
import subprocess
import unittest

from cli_test import CliTest
from perf_file import PerfFile

PROGRAM = """volatile int sink;
static inline __attribute__ ((always_inline)) void stir (void) { sink = sink * 7 + 1; }
static __attribute__ ((noinline)) void hidden (void) { stir (); }
__attribute__ ((noinline)) void __put (void) { sink++; }
void put (void) __attribute__ ((weak, alias ("__put")));
void put64 (void) __attribute__ ((weak, alias ("__put")));
int main (void) { hidden (); put (); }
"""
BASE = 0x550000000000
INLINED = {"stir": 1, "hidden": 0}


class DebugFiles(CliTest):
    def tool(self, *command):
        return subprocess.run(
            command, cwd=self.directory, check=True, text=True, capture_output=True
        ).stdout

    def build(self, *options):
        self.write("program.c", PROGRAM)
        self.tool("gcc", "-g", "-O1", "-pie", "-fPIE", *options, "program.c", "-o", "program")
        self.program = self.directory / "program"
        self.build_id = re.search(r"Build ID: (\w+)", self.tool("readelf", "-n", "program"))[1]
        self.symbols = {
            name: int(address, 16)
            for address, name in re.findall(r"(\w+) [tTW] (\w+)", self.tool("nm", "program"))
        }

    def record(self, function="hidden", inode=None, length=0x1000):
        """With the build id, unless an INODE is given."""
        recording = PerfFile()
        identity, misc = bytes([20, 0, 0, 0]) + bytes.fromhex(self.build_id), 2 | 1 << 14
        if inode is not None:
            identity, misc = recording.words(0, inode, 0), 2
        start = self.symbols["_init"] & ~0xFFF
        recording.map_file(BASE + start, length, self.program, identity, start, misc)
        recording.sample([BASE + self.symbols[function]], 2)
        return self.write("run", recording.as_file())

    def costs(self, *arguments):
        answer = self.ask(
            "functions", "--show-inlined", "all", *arguments, "run", env={"HOME": self.directory}
        )
        return {row["name"]: row["self"] for row in answer["functions"]}

    def warnings(self):
        return "".join(row["message"] for row in self.ask("info", "run")["warnings"])

    def move(self, name, place):
        (self.directory / place).parent.mkdir(parents=True, exist_ok=True)
        (self.directory / name).rename(self.directory / place)

    def test_split_units_are_found_beside_the_binary(self):
        self.build("-gsplit-dwarf", f"-fdebug-prefix-map={self.directory}=/gone")
        self.record()
        self.assertEqual(self.costs(), INLINED)
        next(self.directory.glob("*.dwo")).unlink()
        self.assertEqual(self.costs(), {"hidden": 1})
        self.assertIn(".dwo", self.warnings())

    @unittest.skipUnless(shutil.which("dwz"), "needs dwz")
    def test_a_supplement_is_found_and_must_be_of_the_build(self):
        self.build()
        shutil.copy(self.program, self.directory / "twin")
        self.tool("dwz", "-m", "common.debug", "-M", "/gone/shared.debug", "program", "twin")
        self.record()
        self.move("common.debug", "given/any")
        self.assertEqual(self.costs("--binaries", "given"), INLINED)
        self.move("twin", "shared.debug")
        self.assertEqual(self.costs(), {"hidden": 1})
        self.assertIn("dwz", self.warnings())
        self.move("given/any", "shared.debug")
        self.assertEqual(self.costs(), INLINED)

    def test_compressed_sections_give_the_same(self):
        for method in ("zlib", "zlib-gnu", "zstd"):
            with self.subTest(method):
                self.build("-g3")
                self.tool("objcopy", f"--compress-debug-sections={method}", "program")
                self.record()
                self.assertEqual(self.costs(), INLINED)
                self.assertNotIn("damaged", self.warnings())

    def test_a_damaged_compressed_section_leaves_the_symbols(self):
        self.build("-gz")
        sections = self.tool("readelf", "-SW", "program")
        start = int(re.search(r"\.debug_info +PROGBITS +\w+ (\w+) .* C ", sections)[1], 16)
        whole = self.program.read_bytes()
        # The stated size, and then the stream.
        for at, junk in [(8, b"\x01\0"), (12, b"\xff\xff"), (40, b"\xff" * 8)]:
            self.write("program", whole[: start + at] + junk + whole[start + at + len(junk):])
            self.record()
            self.assertEqual(self.costs(), {"hidden": 1})
            self.assertIn("damaged", self.warnings())

    def test_embedded_symbols_name_a_stripped_binary(self):
        self.build()
        self.tool("objcopy", "--only-keep-debug", "program", "mini")
        self.tool("strip", "--strip-debug", "mini")
        self.tool("xz", "mini")
        self.tool("strip", "program")
        self.tool("objcopy", "--add-section", ".gnu_debugdata=mini.xz", "program")
        self.record()
        self.assertEqual(self.costs(), {"hidden": 1})

    def test_the_cache_of_debuginfod_is_searched(self):
        self.build()
        self.record()
        self.tool("objcopy", "--only-keep-debug", "program", "debug")
        self.tool("strip", "program")
        self.move("debug", f".cache/debuginfod_client/{self.build_id}/debuginfo")
        self.move("program", f".cache/debuginfod_client/{self.build_id}/executable")
        self.assertEqual(self.costs(), INLINED)

    def test_the_id_of_a_mapping_refuses_another_build(self):
        self.build()
        self.record()
        self.build("-O0")
        self.assertEqual(self.costs(), {"[unknown]": 1})

    def test_without_an_id_a_newer_file_is_refused(self):
        self.build()
        run = self.record(inode=self.program.stat().st_ino)
        self.assertEqual(self.costs(), INLINED)
        os.utime(self.program, (run.stat().st_mtime + 60,) * 2)
        self.assertEqual(self.costs(), {"[unknown]": 1})
        self.assertIn("not the file that was recorded", self.warnings())

    def test_without_an_id_another_inode_counts_only_if_given_and_of_the_size(self):
        self.build()
        inode = self.program.stat().st_ino + 1
        self.record(inode=inode)
        self.assertEqual(self.costs(), {"[unknown]": 1})
        self.assertEqual(self.costs("--binaries", "program"), INLINED)
        self.record(inode=inode, length=0x3000)
        self.assertEqual(self.costs("--binaries", "program"), {"[unknown]": 1})

    def test_of_aliases_the_one_that_people_call_is_shown(self):
        self.build()
        self.record("put")
        self.assertEqual(self.costs(), {"put": 1})
