"""Drives the heat table and the timeline in the window, and reads the table by exporting it."""
import contextlib
import json
import unittest
from pathlib import Path

from desktop import EXAMPLE, NO_LEAK_CHECK, Desktop
from pictures import read_rgb

HERE = Path(__file__).resolve().parent
TINY = (HERE / "tiny.symbol", HERE / "tiny.dat")
SIZE = (1300, 800)

DUMPS = "".join(f"part: {number}\ndesc: Timerange: Basic block {span}\nevents: Ir\n"
                f"fn={name}\n1 {cost}\n"
                for number, span, name, cost in [(1, "0 - 100", "start", 10),
                                                 (2, "100 - 200", "work", 70),
                                                 (3, "200 - 300", "finish", 20)])


class Heat:
    def __init__(self, desktop, *files):
        self.desktop = desktop
        self.window = desktop.launch(*files)
        self.window.activate("win.show-view", "'heat'")
        self.exports = 0

    def keys(self, *keys):
        self.window.enter_view()
        self.window.key(*keys)

    def find_mark(self):
        """A place along the selected function's blue mark on the timeline's last strip, for each
        fraction of that mark's length."""
        path = self.desktop.home / "window.png"
        self.window.screenshot(path)
        rgb, width = read_rgb(path), self.window.size()[0]
        blue = [divmod(i, width) for i, (r, b) in enumerate(zip(rgb[::3], rgb[2::3]))
                if b - r > 150]
        y = blue[-1][0]
        xs = [x for row, x in blue if row == y]
        return lambda fraction: (round(xs[0] + fraction * len(xs)), y)

    def table(self):
        """The cells by row and column, without the empty ones."""
        self.exports += 1
        path = self.desktop.home / f"{self.exports}.tsv"
        self.keys("ctrl+e")
        self.desktop.choose_file(path, "Export")
        self.desktop.wait_for(path.exists, "the export")
        header, *rows = (line.split("\t") for line in path.read_text().splitlines())
        return {row[0]: {name: int(cell) for name, cell in zip(header[1:], row[1:]) if cell}
                for row in rows}


@contextlib.contextmanager
def show(*files):
    with Desktop(size=SIZE, env=NO_LEAK_CHECK) as desktop:
        heat = Heat(desktop, *(desktop.write("dumps.out", DUMPS) if file is DUMPS else file
                               for file in files))
        yield heat
        heat.window.quit()


class Views(unittest.TestCase):
    def test_a_drag_filters_like_from(self):
        with show(*TINY) as heat:
            # The mark lasts from 8 to 10 ms, and the trace to 16 ms.
            at = heat.find_mark()
            heat.window.drag(at(0.6), at(4))
            table = heat.table()
            self.assertEqual(table.pop("total")["total"], 7)
            printed = json.loads(heat.desktop.run(
                heat.desktop.build / "src/heatline-cli", "heat", "--json", "--from", 9,
                "--symbols", *TINY))
            self.assertEqual(table, {row["name"]: {**row["cells"], "total": row["total"]}
                                     for row in printed["buckets"]})

    def test_a_drag_over_dumps_chooses_parts(self):
        with show(DUMPS) as heat:
            at = heat.find_mark()
            heat.window.drag(at(0.5), at(1.8))
            self.assertEqual(list(heat.table()), ["work", "finish", "total"])
            heat.window.click(*at(0.5))
            self.assertEqual(heat.table()["total"]["total"], 100)

    def test_keys_select_filter_and_sort(self):
        with show(*TINY) as heat:
            heat.keys("ctrl+Home", "Down", "space")
            self.assertEqual(heat.window.state("win.select-function"), "'E32Main()'")
            heat.keys("End", "s")
            self.assertEqual(list(heat.table())[:2], ["memcpy", "RHeap::Alloc(int)"])
            heat.keys("Return")
            self.assertEqual(heat.table()["total"], {"app::Io": 3, "total": 3})

    def test_looking_inside_and_going_back(self):
        with show(*TINY) as heat:
            heat.keys("ctrl+Home", "Home", "Return")
            inside = heat.table()
            self.assertEqual(len(inside), 0x40 // 4 + 1)
            self.assertEqual(inside["total"], {"app::Main": 4, "app::Io": 2, "total": 6})
            heat.keys("BackSpace")
            self.assertEqual(heat.table()["total"]["total"], 12)

    def test_a_trace_without_symbols_starts_in_addresses(self):
        with show(TINY[1]) as heat:
            self.assertEqual(list(heat.table()), ["70000000", "80001000", "total"])

    def test_a_profile_does_not_differ_from_itself(self):
        with show("--base", EXAMPLE[0], *EXAMPLE) as heat:
            cells = [cell for row in heat.table().values() for cell in row.values()]
            self.assertGreater(len(cells), 100)
            self.assertEqual(set(cells), {0})
