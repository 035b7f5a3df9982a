"""The shape of the code, as the linker sees it."""
import graphlib
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from cli_test import CLI, TOP


def list_symbols(which, *paths):
    return subprocess.run(
        ["nm", "-gj", which, *paths], check=True, capture_output=True, text=True
    ).stdout.split()


def list_members(which, libraries):
    """The object file and the name of each symbol."""
    listing = subprocess.run(
        ["nm", "-gAP", which, *libraries], check=True, capture_output=True, text=True
    ).stdout
    return re.findall(r"\[(.*)\]: (\S+)", listing)


def check_layers(includes):
    with tempfile.TemporaryDirectory() as name:
        for file, header in includes.items():
            (Path(name) / file).parent.mkdir(parents=True, exist_ok=True)
            (Path(name) / file).write_text(f'#include "{header}"\n')
        return subprocess.run(
            [TOP / "build-aux/check-layers", name, f"{name}/stamp", f"{name}/deps"],
            capture_output=True,
            text=True,
        )


class LayersTest(unittest.TestCase):
    def test_no_files_call_each_other_in_a_circle(self):
        libraries = list(Path(CLI).parent.glob("*/libhl-*.a"))
        owners = {symbol: member for member, symbol in list_members("--defined-only", libraries)
                  if symbol.startswith("hl_")}
        uses = {member: set() for member in owners.values()}
        for member, symbol in list_members("-u", libraries):
            if symbol in owners:
                uses.setdefault(member, set()).add(owners[symbol])
        self.assertGreater(len(list(graphlib.TopologicalSorter(uses).static_order())), 100)

    def test_no_function_is_there_for_tests_alone(self):
        objects = list(Path(CLI).parent.rglob("*.c.o"))
        unlinked = set(list_symbols("--defined-only", *objects)) - set(list_symbols("-u", *objects))
        # The linker misses a use in the defining file. A name that starts a line is a definition.
        code = "".join(path.read_text() for path in (TOP / "src").rglob("*.c"))
        code = re.sub(r"/\*.*?\*/", "", code, flags=re.S)
        defined = set(re.findall(r"^hl_\w+", code, re.M))
        self.assertGreater(len(defined), 500)
        self.assertEqual(unlinked & defined - set(re.findall(r"(?<!\n)\bhl_\w+", code)), set())

    def test_the_command_line_loads_no_gtk(self):
        loaded = subprocess.run(
            [CLI],
            env={**os.environ, "LD_TRACE_LOADED_OBJECTS": "1"},
            capture_output=True,
            text=True,
        ).stdout
        self.assertIn("libglib", loaded)
        self.assertNotIn("libgtk", loaded)

    def test_no_analyses_include_each_other_in_a_circle(self):
        """A C file counts as one with its header, and with the private one of its steps."""
        uses = {}
        for path in (TOP / "src/analysis").rglob("*.[ch]"):
            if path.stem.endswith("-private"):
                continue
            headers = re.findall(r'^#include "analysis/(.*)"', path.read_text(), re.M)
            uses.setdefault(path.stem, set()).update({Path(h).stem for h in headers} - {path.stem})
        self.assertIn("hl-projection", list(graphlib.TopologicalSorter(uses).static_order()))

    def test_an_include_against_the_layers_is_refused(self):
        run = check_layers({"analysis/a.c": "model/hl-job.h"})
        self.assertEqual(run.returncode, 1)
        self.assertIn("may not include model/hl-job.h", run.stderr)

    def test_a_circle_among_features_is_refused_even_across_layers(self):
        includes = {"ui/heat/a.c": "charts/graph/b.h", "charts/graph/b.h": "analysis/flow/c.h"}
        self.assertEqual(check_layers(includes).returncode, 0)
        includes["analysis/flow/c.c"] = "analysis/heat/d.h"
        run = check_layers(includes)
        self.assertEqual(run.returncode, 1)
        self.assertCountEqual(
            run.stderr.splitlines(),
            [f"a circle among features: {a} includes {b}" for a, b in includes.items()],
        )
