"""Builds and profiles the programs of these tests."""
import re
import subprocess
from pathlib import Path
from typing import Union

from cli_test import CliTest
from perf_file import PerfFile

COUNTED = (Path(__file__).parent / "counted.c").read_text()


def line_of(source: str, text: str) -> int:
    return source[:source.index(text)].count("\n") + 1


class BuildingTest(CliTest):
    def call(self, *command: Union[str, Path]) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(command, cwd=self.directory, check=True, capture_output=True,
                              text=True)

    def build(self, source: str, compiler: str, *options: str) -> None:
        """Makes `app` from `app.c`, and keeps the compiler's output in `build.log`."""
        self.write("app.c", source)
        self.write("build.log", self.call(compiler, "-gdwarf-4", *options, "app.c", "-o",
                                          "app").stderr)

    def profile(self, *arguments: str, name: str = "run", exact: bool = True) -> str:
        options = ["--dump-instr=yes", "--collect-jumps=yes"] if exact else []
        self.call("valgrind", "-q", "--tool=callgrind", *options, f"--callgrind-out-file={name}",
                  "./app", *arguments)
        return name

    def sample(self, function: str, program: str = "app") -> PerfFile:
        """Writes `samples`, with one at its start."""
        recording = PerfFile()
        for offset, address, size in re.findall(
            r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", self.call("readelf", "-lW", program).stdout
        ):
            path = self.directory / program
            recording.map(int(address, 16), int(size, 16), path, int(offset, 16))
        listing = self.call("nm", "-S", program).stdout
        start = int(re.findall(rf"(\w+) \w+ T {function}\n", listing)[0], 16)
        recording.sample([start], 1)
        self.write("samples", recording.as_file())
        return recording
