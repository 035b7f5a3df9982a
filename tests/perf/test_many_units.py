"""Units that several threads read, and forget again, give what addr2line gives."""
import re
import subprocess
from collections import Counter
from pathlib import Path

from cli_test import CliTest
from perf_file import PerfFile

N_UNITS = 12
HEADER = """extern volatile int sink;
__attribute__ ((always_inline)) inline void stir (int n) { sink = sink * 7 + n; }
"""
UNIT = """#include "common.h"
namespace outer { namespace empty {} namespace inner {
__attribute__ ((noinline)) static void local@ (int n)
{
  auto twice = [&] () __attribute__ ((noinline)) { stir (n); sink = sink + @; };
  twice ();
}
}
struct Box@ { __attribute__ ((noinline)) static void open (int n) { stir (n + @); } };
void work@ (int n) { inner::local@ (n); Box@::open (n); stir (n); }
}
"""
# More rows of lines than a reader keeps, and strings around them whose pages are given back.
LONG = '.file 1 "long.s"\n.type padding, @function\npadding:\n' + "".join(
    f".loc 1 {line}\nnop\n" for line in range(1, 120000)
) + '.size padding, .-padding\n.section .note.GNU-stack,"",@progbits\n'
FILLER = '.section .debug_str,"MS",@progbits,1\n.fill 3000000, 1, {}\n.byte 0\n'


class ManyUnits(CliTest):
    def tool(self, *command, **options):
        return subprocess.run(
            command, cwd=self.directory, check=True, text=True, capture_output=True, **options
        ).stdout

    def check(self, *compiler):
        self.write("common.h", HEADER)
        units = [self.write(f"{i}.cc", UNIT.replace("@", str(i))) for i in range(N_UNITS)]
        self.tool("gcc", "-g", "-c", self.write("long.s", LONG + FILLER.format(97)))
        units.append(self.write("last.s", FILLER.format(98)))
        self.tool(*compiler, "-g", "-O1", "-fPIC", "-shared", "long.o", *units, "-o", "library")
        recording = PerfFile()
        offset, start, size = (int(word, 16) for word in re.search(
            r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", self.tool("readelf", "-lW", "library")
        ).groups())
        recording.map(start, size, self.directory / "library", offset)
        addresses = [
            int(first, 16) + step
            for first, length in re.findall(
                r"(\w+) (\w+) [tTW] (?:_Z|padding)", self.tool("nm", "-S", "library")
            )
            for step in range(0, min(int(length, 16), 40), 3)
        ]
        for address in addresses:
            recording.sample([address], 1)
        self.write("run", recording.as_file())

        places = self.tool("addr2line", "-e", "library", input="\n".join(map(hex, addresses)))
        expected = Counter(re.findall(r"([^/\n]+):([1-9]\d*)", places))
        found = Counter()
        for row in self.ask("lines", "--show-inlined", "all", "run")["lines"]:
            if row["line"]:
                found[Path(row["file"]).name, str(row["line"])] += row["self"]
        self.assertEqual(found, expected)

        rows = self.ask("functions", "--show-inlined", "all", "run")["functions"]
        (stir,) = [row for row in rows if row["name"].startswith("stir")]
        self.assertEqual(stir["self"], expected["common.h", "2"])
        self.assertGreater(stir["self"], 3 * N_UNITS)

    def test_gcc(self):
        self.check("g++", "-gz")

    def test_clang(self):
        self.check("clang++", "-gdwarf-4")
