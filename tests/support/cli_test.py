"""Runs heatline-cli on files in a temporary directory, in 2 GB of address space."""
import json
import os
import re
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Mapping, Optional, Union

CLI = os.environ["HEATLINE_CLI"]
TOP = Path(__file__).resolve().parents[2]
SEEDS = TOP / "tests/robustness/seeds"

# A sanitizer reserves terabytes, so no limit can apply to it.
SANITIZED = re.search(b"__[at]san_init", Path(CLI).read_bytes()) is not None
MEMORY_LIMIT = {} if SANITIZED else {resource.RLIMIT_AS: 2 << 30}

# Only there to turn a hang into a failure.
TIMEOUT_S = 300


class CliTest(unittest.TestCase):
    def setUp(self) -> None:
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)

    def write(self, name: str, contents: Union[str, bytes]) -> Path:
        path = self.directory / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def start(self, *arguments: Union[str, Path], limits: Optional[Mapping[int, int]] = None,
              **options: Any) -> "subprocess.Popen[bytes]":
        def set_limits() -> None:
            for kind, limit in {**MEMORY_LIMIT, **(limits or {})}.items():
                resource.setrlimit(kind, (limit, limit))

        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, **options}
        child = subprocess.Popen([CLI, *arguments], cwd=self.directory, stderr=subprocess.PIPE,
                                 preexec_fn=set_limits, **options)
        self.addCleanup(child.kill)
        return child

    def finish(self, child: "subprocess.Popen[bytes]", *statuses: int) -> tuple[str, str]:
        """Its output and its messages, which both have to be UTF-8."""
        output, messages = child.communicate(timeout=TIMEOUT_S)
        self.assertIn(child.returncode, statuses or (0,), messages)
        return (output or b"").decode(), messages.decode()

    def run_cli(self, *arguments: Union[str, Path], **options: Any) -> str:
        return self.finish(self.start(*arguments, **options))[0]

    def ask(self, *arguments: Union[str, Path], **options: Any) -> Any:
        return json.loads(self.run_cli(*arguments, "--json", **options))

    def refusal(self, *arguments: Union[str, Path], **options: Any) -> str:
        """The message of a run that has to fail."""
        messages = self.finish(self.start(*arguments, **options), 1)[1]
        self.assertTrue(messages)
        return messages
