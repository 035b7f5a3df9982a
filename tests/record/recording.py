"""What the tests of heatline-cli record share."""
import os
import resource
import shutil
import subprocess
from typing import Any

from cli_test import CliTest


class RecordingTest(CliTest):
    def setUp(self) -> None:
        super().setUp()
        self.env = {**os.environ, "XDG_DATA_HOME": str(self.directory / "data")}

    def need(self, *programs: str) -> None:
        for program in programs:
            if not shutil.which(program):
                self.skipTest(f"needs {program}")

    def need_perf(self, *options: str) -> None:
        self.need("perf")
        if subprocess.run(["perf", "record", "-N", *options, "-o", "/dev/null", "true"],
                          capture_output=True).returncode != 0:
            self.skipTest("perf may not record that here")

    def compile(self, text: str, *flags: str, name: str = "p") -> None:
        subprocess.run(["cc", "-w", "-g", "-O1", "-pthread", *flags, self.write(f"{name}.c", text),
                        "-o", self.directory / name], check=True)

    def begin(self, *arguments: str, out: str = "out", **options: Any) -> "subprocess.Popen[bytes]":
        """Runtimes reserve far more address space than they use."""
        limits = {resource.RLIMIT_AS: resource.RLIM_INFINITY, **options.pop("limits", {})}
        return self.start("record", "-o", out, *arguments, limits=limits,
                          **{"env": self.env, **options})

    def record(self, *arguments: str, status: int = 0, **options: Any) -> tuple[str, str]:
        return self.finish(self.begin(*arguments, **options), status)

    def rows(self, name: str, out: str = "out") -> list[Any]:
        rows = self.ask("functions", "--merge-contexts", out)["functions"]
        return [row for row in rows if name == row["name"].split("(")[0].split(".")[-1]]

    def calls(self, name: str) -> int:
        return sum(row["called"] or 0 for row in self.rows(name))

    def cost(self, name: str, out: str = "out") -> int:
        return sum(row["inclusive"] for row in self.rows(name, out))

    def source_of(self, name: str) -> str:
        # Only whole stacks let leaks.txt tell GtkSourceView's leak.
        return self.run_cli("export", "source", "--function", self.rows(name)[0]["name"],
                            "-o", "-", "out",
                            env={**os.environ, "ASAN_OPTIONS": "fast_unwind_on_malloc=0"})

    def warnings(self) -> str:
        return "\n".join(each["message"] for each in self.ask("info", "out")["warnings"])
