"""Builds and profiles the programs of these tests."""
import subprocess
from pathlib import Path
from typing import Union

from cli_test import CliTest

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
