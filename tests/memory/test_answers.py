"""What findings, the Overview, the timeline and the gate say of memory."""
import json
import re
from pathlib import Path

from binary_formats import message, varint
from cli_test import CliTest
from heap_files import Heaptrack

SEEDS = Path(__file__).parents[1] / "robustness/seeds"
TREE = """events: curB totB totBk
fl=/src/till.c
fn=main
cfl=vg_replace_malloc.c
cfn=malloc
calls=1 1
7 50000 50000 1
cfl=vg_replace_malloc.c
cfn=malloc
calls=5000 1
9 0 80000 5000
fl=vg_replace_malloc.c
fn=malloc
1 50000 130000 5001
"""


def make_run(table=900_000):
    """A large block comes and goes before the peak, and a list is no churn."""
    run = Heaptrack()
    early, big, node, note, text = (
        run.kind(size, [("main", 1), (name, line), ("operator new(unsigned long)", 0)])
        for size, name, line in [(950_000, "warm", 10), (table, "load", 20), (50, "link", 30),
                                 (1000, "note", 40), (100, "label", 50)])
    run.allocate(early)
    run.free(early)
    run.tick(1000)
    run.allocate(node, 4000)
    run.allocate(big)
    run.tick(2000)
    run.free(big)
    run.free(node, 4000)
    run.tick(3000)
    run.allocate(note, 30)
    for _ in range(2000):
        run.allocate(text)
        run.free(text)
    run.tick(4000)
    return run.text()


class Answers(CliTest):
    def findings(self, path, *options):
        return sorted((row["kind"], row["line"], row["cost"])
                      for row in self.ask("findings", *options, path)["findings"]
                      if row["kind"] in ("peak", "leak", "churn"))

    def picture(self, chart, *arguments):
        self.run_cli("export", chart, "-o", "out.svg", *arguments)
        return (self.directory / "out.svg").read_text().replace("\N{NO-BREAK SPACE}", " ")

    def test_each_finding_names_its_line(self):
        self.assertEqual(self.findings(self.write("run", make_run())), [
            ("churn", 50, 2000), ("leak", 40, 30_000), ("peak", 20, 900_000),
            ("peak", 30, 200_000)])

    def test_a_line_of_several_functions_is_not_charged_to_one(self):
        run = Heaptrack()
        for name, size in ("small", 10), ("large", 900_000):
            run.allocate(run.kind(size, [("main", 1), (name, 20)]))
        report = self.run_cli("findings", self.write("run", run.text()))
        self.assertIn("till.c:20 in several functions", report)
        self.assertNotIn("in small", report)

    def test_a_range_has_its_own_peak_and_no_leak(self):
        self.assertEqual(self.findings(self.write("run", make_run()), "--to=1000"),
                         [("peak", 10, 950_000)])

    def test_an_execution_tree_gets_the_same_words(self):
        self.assertEqual(self.findings(self.write("xtmemory.kcg", TREE)),
                         [("churn", 9, 5000), ("leak", 7, 50_000)])

    def test_an_allocator_without_a_file_is_passed_over(self):
        tree = TREE.replace("vg_replace_malloc.c", "UnknownFile???").replace("/src/", "")
        self.assertEqual(self.findings(self.write("xtmemory.kcg", tree.replace("50000", "500"))),
                         [("churn", 9, 5000), ("leak", 7, 500)])

    def test_a_call_graph_names_the_lines_that_call_a_wrapper(self):
        tree = TREE.replace("vg_replace_malloc.c", "/src/util.c").replace("malloc", "xmalloc")
        self.assertEqual(self.findings(self.write("xtmemory.kcg", tree)),
                         [("churn", 9, 5000), ("leak", 7, 50_000)])

    def test_a_call_graph_names_the_function_that_inlined_a_container(self):
        header = "/usr/include/c++/12/bits/new_allocator.h"
        for place in f"fl={header}\nfn=load()", f"fl=/src/till.cc\nfn=load()\nfi={header}":
            self.write("run", f"events: curB totB\n{place}\n137 90000 90000\n")
            self.assertEqual([(row["kind"], row["function"], row["cost"])
                              for row in self.ask("findings", "run")["findings"]
                              if not row["absorbed_by"]],
                             [("leak", "load()", 90_000)])

    def test_a_wrapper_costs_the_line_that_calls_it(self):
        def site(name, *options):
            run = Heaptrack()
            run.allocate(run.kind(900_000, [("main", 1), ("load", 20), (name, 90)]))
            return self.findings(self.write("run", run.text()), *options)[-1][1]

        for name in ("xmalloc", "luaM_realloc_", "l_alloc", "reallocate", "sqlite3Malloc",
                     "g_malloc0_n", "zstrdup", "util::checked_alloc(unsigned long)"):
            self.assertEqual(site(name), 20, name)
        for name in "alloc_node", "node_alloc", "test_malloc", "malloc_heavy", "dedup", "do_alloc":
            self.assertEqual(site(name), 90, name)
        self.assertEqual(site("xmalloc", "--own=xmalloc"), 90)

    def test_the_clock_of_a_traced_heap_gets_no_verdict(self):
        run = self.write("run", make_run())
        self.assertIsNone(self.ask("diff", "--base", run, run)["elapsed_verdict"])

    def test_a_finely_sampled_heap_has_less_noise(self):
        def verdict(smallest):
            for name, size in ("old", 4_000_000), ("new", 1_000_000):
                self.write(name, json.dumps({"head": {"selfSize": 0, "children": [
                    {"callFrame": {"functionName": function, "url": "a.js"}, "selfSize": cost}
                    for function, cost in (("load", size), ("note", smallest))]}}))
            return self.ask("diff", "--base", "old", "new")["verdict"]

        self.assertEqual((verdict(32_800), verdict(524_300)), ("fell", "unclear"))

    def test_sampled_objects_have_the_noise_of_their_bytes(self):
        def write(name, samples):
            """Of small objects, beside one large."""
            values = [(1, samples * 32768, samples << 19), (2, 1, 1 << 20)]
            return self.write(name, message(
                (1, message((1, 1), (2, 2))), (1, message((1, 3), (2, 4))),
                *((2, message((1, bytes([at])), (2, varint(count) + varint(size))))
                  for at, count, size in values),
                *((4, message((1, at), (4, message((1, at))))) for at in (1, 2)),
                *((5, message((1, at), (2, 4 + at))) for at in (1, 2)),
                *((6, text) for text in b",alloc_objects,count,alloc_space,bytes,f,g".split(b","))))

        self.assertEqual([self.ask("diff", "--event=alloc_objects", "--base", write("old", 100),
                                   write("new", samples))["verdict"] for samples in (90, 50)],
                         ["unclear", "fell"])

    def test_a_librarys_buffer_is_no_leak(self):
        text = (SEEDS / "dhat/heap.json").read_text().replace('"eb":0', '"eb":4096')
        self.assertNotIn("leak", [kind for kind, _, _ in self.findings(self.write("run", text))])

    def test_the_overview_speaks_of_memory(self):
        picture = self.picture("overview", self.write("run", make_run()))
        for words in ["Lines That Hold the Peak", "till.c:20", "Bytes leaked"]:
            self.assertIn(words, picture)
        for words in ["Hot ", "Calls"]:
            self.assertNotIn(words, picture)

    def test_the_overview_sets_its_findings_apart(self):
        lines = [(float(y), text) for y, text in re.findall(
            r'<text[^>]* y="([\d.]+)"[^>]*>(.*)',
            self.picture("overview", self.write("run", make_run())))]
        title = [i for i, (_, text) in enumerate(lines) if "to gain" in text][1]
        above, at, below = (y for y, _ in lines[title - 1:title + 2])
        self.assertGreater(at - above, 1.5 * (below - at))

    def test_the_timeline_is_a_level(self):
        picture = self.picture("timeline", self.write("run", make_run()))
        for words in ["Peak: 1.10 MB", "At most 950 kB", "At most 30.1 kB", "till.c:10 in warm"]:
            self.assertIn(words, picture)

    def test_the_timeline_never_adds_files(self):
        files = self.write("a", make_run()), self.write("b", make_run(2_000_000))
        self.assertIn("Peak of b alone: 2.20 MB", self.picture("timeline", *files))

    def test_snapshots_have_a_timeline_on_their_own_clock(self):
        text = (SEEDS / "massif/till.massif").read_text().replace("unit: ms", "unit: i")
        picture = self.picture("timeline", self.write("run", text))
        for words in ["Instructions", "Peak: 900 B", "till.cc:20 in load"]:
            self.assertIn(words, picture)

    def test_the_gate_takes_the_peak_as_exact(self):
        old, new = self.write("old", make_run()), self.write("new", make_run(930_000))
        self.finish(self.start("diff", "--fail-above=2", "--base", old, new), 3)
        self.run_cli("diff", "--fail-above=3", "--base", old, new)
        self.run_cli("diff", "--fail-above=0", "--event=leaked", "--base", old, new)
