"""The shape of the code, as the linker sees it."""
import graphlib
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from cli_test import CLI, TOP


def list_symbols(path, which):
    return subprocess.run(
        ["nm", "-gj", which, path], check=True, capture_output=True, text=True
    ).stdout.split()


class LayersTest(unittest.TestCase):
    def test_no_files_call_each_other_in_a_circle(self):
        members = {}
        for library in Path(CLI).parent.glob("*/libhl-*.a"):
            names = subprocess.run(
                ["ar", "t", library], check=True, capture_output=True, text=True
            ).stdout
            members.update({name: library.parent / name for name in names.split()})
        owners = {
            symbol: name
            for name, path in members.items()
            for symbol in list_symbols(path, "--defined-only")
            if symbol.startswith("hl_")
        }
        uses = {
            name: {owners[symbol] for symbol in list_symbols(path, "-u") if symbol in owners}
            for name, path in members.items()
        }
        self.assertGreater(len(list(graphlib.TopologicalSorter(uses).static_order())), 100)

    def test_the_command_line_loads_no_gtk(self):
        loaded = subprocess.run(
            [CLI],
            env={**os.environ, "LD_TRACE_LOADED_OBJECTS": "1"},
            capture_output=True,
            text=True,
        ).stdout
        self.assertIn("libglib", loaded)
        self.assertNotIn("libgtk", loaded)

    def test_an_include_against_the_layers_is_refused(self):
        with tempfile.TemporaryDirectory() as name:
            (Path(name) / "analysis").mkdir()
            (Path(name) / "analysis/a.c").write_text('#include "model/hl-job.h"\n')
            run = subprocess.run(
                [TOP / "build-aux/check-layers", name, f"{name}/stamp", f"{name}/deps"],
                capture_output=True,
                text=True,
            )
        self.assertIn("may not include model/hl-job.h", run.stderr)
