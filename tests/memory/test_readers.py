"""The files of heaptrack, DHAT, Massif and V8's heap profiler."""
import gzip
import random
from pathlib import Path

from cli_test import CliTest
from heap_files import Heaptrack, dhat, massif

SEEDS = Path(__file__).parents[1] / "robustness/seeds"
MALLOC = "0x4841: malloc (in /opt/valgrind/vgpreload_dhat-amd64-linux.so)"
MAIN = "0x1090: main (till.c:9)"


class HeapTest(CliTest):
    def info(self, text, *options):
        return self.ask("info", *options, self.write("run", text))

    def misuse(self, *arguments):
        return self.finish(self.start(*arguments), 2)[1]

    def warnings(self, text):
        return " ".join(row["message"] for row in self.info(text)["warnings"])

    def costs(self, text, *options, key="self"):
        rows = self.ask("functions", *options, self.write("run", text))["functions"]
        return {row["name"]: row[key] for row in rows if row[key]}

    def lines(self, text, *options):
        rows = self.ask("lines", *options, self.write("run", text))["lines"]
        return {row["line"]: row["self"] for row in rows if row["self"]}


class HeaptrackFiles(HeapTest):
    SEED = (SEEDS / "heaptrack/till.heaptrack").read_text()

    def test_events(self):
        self.assertEqual(self.info(self.SEED)["totals"], {
            "peak": 8704, "allocated": 8736, "allocations": 5, "temporary": 2, "leaked": 528})

    def test_cost_is_on_the_line_that_calls_the_container(self):
        self.assertEqual(self.costs(self.SEED), {"load": 8192, "[unknown]": 512})
        self.assertEqual(self.lines(self.SEED)[20], 8192)
        self.assertEqual(self.costs(self.SEED, "--show-inlined", "all"),
                         {"std::vector<int>::reserve": 8192, "[unknown]": 512})

    def test_every_range_has_the_peak_of_a_plain_replay(self):
        chance, run = random.Random(1), Heaptrack()
        sizes = [chance.randrange(1, 500) for _ in range(300)]
        kinds = [run.kind(size, [("main", 1), (f"f{i % 7}", 2)]) for i, size in enumerate(sizes)]
        live, states = [], []
        for tick in range(8):
            for step in range(-1, chance.choice([0, 200, 200])):
                if step >= 0 and live and chance.random() < 0.48:
                    run.free(kinds[live.pop(chance.randrange(len(live)))])
                elif step >= 0:
                    live.append(chance.randrange(len(sizes)))
                    run.allocate(kinds[live[-1]])
                states.append((tick, list(live)))
            run.tick(1000 * (tick + 1))
        for first, end in [(0, 8), (0, 3), (2, 7), *((tick, tick + 1) for tick in range(8))]:
            peak = max((blocks for tick, blocks in states if first <= tick < end),
                       key=lambda blocks: sum(sizes[i] for i in blocks))
            expected = {f"f{n}": sum(sizes[i] for i in peak if i % 7 == n) for n in range(7)}
            options = [f"--from={1000 * first}", f"--to={1000 * end}"] if end - first < 8 else []
            self.assertEqual(self.costs(run.text(), *options),
                             {name: size for name, size in expected.items() if size}, (first, end))

    def test_a_range_cannot_tell_what_leaked(self):
        path = self.write("run", self.SEED)
        self.assertIn("whole run", self.misuse("functions", "--event=leaked", "--to=10", path))
        self.assertEqual(self.ask("info", "--to", "10", path)["totals"], {
            "peak": 4624, "allocated": 4624, "allocations": 3, "temporary": 1, "leaked": None})

    def test_a_run_without_a_tick_has_no_time(self):
        path = self.write("run", self.SEED.replace("\nc ", "\nR "))
        self.assertIn("first tick", self.misuse("functions", "--to=10", path))

    def test_added_peaks_are_said_to_be(self):
        info = self.ask("info", self.write("a", self.SEED), self.write("b", self.SEED))
        self.assertEqual(info["totals"]["peak"], 2 * 8704)
        self.assertIn("own peak", info["warnings"][0]["message"])

    def test_variants(self):
        old = "\n".join("s " + line.split(" ", 2)[2] if line[:2] == "s " else line
                        for line in self.SEED.replace("10400 3", "10200 2").split("\n"))
        for text in [old, self.SEED.replace("\n", "\r\n"), "\ufeff" + self.SEED, self.SEED.rstrip(),
                     self.SEED.replace("+ 2", "+ 000000002"), gzip.compress(self.SEED.encode())]:
            self.assertEqual(self.costs(text), self.costs(self.SEED))
            self.assertEqual(self.warnings(text), "")

    def test_a_cut_file_has_no_leaks_and_no_half_line(self):
        cut = self.SEED[:self.SEED.index("c a")] + "+ 0"
        self.assertEqual(self.info(cut)["totals"],
                         {"peak": 4624, "allocated": 4624, "allocations": 3, "temporary": 1})
        self.assertIn("ends early", self.warnings(cut))

    def test_only_a_freed_pool_of_libstdcxx_is_an_exit(self):
        for freed, has_exited in (([], False), ([2], False), ([0], True), ([1], True)):
            run = Heaptrack()
            for line, size in enumerate((72704, 72704, 8)):
                run.allocate(run.kind(size, [("main", line + 1)]))
            for kind in freed:
                run.free(kind)
            run.tick(10)
            self.assertEqual("leaked" in self.info(run.text())["totals"], has_exited, freed)

    def test_wrong_indexes(self):
        for good, bad, message in [("+ 2", "+ 9", "a block is of a kind"),
                                   ("+ 2", "- 2", "a block is freed"),
                                   ("+ 2", "+ 2z", "+"),
                                   ("t 4 0", "t 4 9", "a stack refers"),
                                   ("a 200 4", "a 200 9", "a kind of block refers"),
                                   ("i 7f000 8", "i 7f000 8 99", "a place refers")]:
            text = self.SEED.replace(good, bad)
            self.assertIn(message, self.warnings(text))
            self.assertRegex(self.warnings(text), r"run\D+\d+")
            self.assertEqual(self.costs(text)["load"], 8192)

    def test_a_raw_file_is_refused_with_the_remedy(self):
        raw = self.write("raw", "v 10400 3\nx 4 till\nX ./till\nm 1 -\nt 1154 0\n+ 10 1 55d0\n")
        self.assertIn("heaptrack_interpret", self.refusal("info", raw))

    def test_too_many_bytes_are_refused(self):
        run = Heaptrack()
        run.allocate(run.kind(1 << 63, [("main", 1)]), 2)
        self.assertIn("64 bits", self.refusal("info", self.write("run", run.text())))


class DhatFiles(HeapTest):
    SEED = (SEEDS / "dhat/heap.json").read_text()

    def test_events(self):
        self.assertEqual(self.info(self.SEED)["totals"], {
            "peak": 200, "allocated": 4396, "allocations": 4, "leaked": 100,
            "read": 5, "written": 25})
        for mode, totals in [("copy", {"copied": 8, "copies": 2}),
                             ("ad-hoc", {"units": 8, "events": 2})]:
            text = dhat(({"tb": 8, "tbk": 2}, [MAIN]), mode=mode)
            self.assertEqual(self.info(text)["totals"], totals)

    def test_recursion_is_no_inlining(self):
        step, walk = "0x1200: step (till.c:3)", "0x1200: walk(void (*)(int)) (till.c:5)"
        text = dhat(({"gb": 8}, [MALLOC, step, walk, step, walk, MAIN]))
        self.assertEqual(self.costs(text), {"step": 8})
        self.assertEqual(self.costs(text, "--show-inlined", "none"), {"walk(void (*)(int))": 8})

    def test_an_inlined_copy_takes_the_name_that_has_its_line(self):
        def stack(name, line):
            return {"gb": 8}, [MALLOC, f"0x{line}0: {name} (till.cc:{line})",
                               f"0x{line}0: run() (till.cc:40)", MAIN]
        text = dhat(({"gb": 8}, [MALLOC, "0x12: Row::size(int) (till.cc:5)", MAIN]),
                    ({"gb": 8}, [MALLOC, "0x13: Row::add(int) (till.cc:9)", MAIN]),
                    stack("size", 5), stack("add", 9), stack("add", 20))
        self.assertEqual(self.costs(text), {"Row::size(int)": 16, "Row::add(int)": 16, "add": 8})

    def test_a_cut_stack_makes_totals_lower_bounds(self):
        deep = [MALLOC, *(f"0x{i}0: f{i} (till.c:{i})" for i in range(20, 31))]
        for frames, is_cut in (deep, True), ([*deep, MAIN], False), (deep[:3], False), \
                ([*deep, "0x10: (below main) (in /opt/till)"], False):
            self.write("run", dhat(({"gb": 8}, frames), ({"gb": 8}, [MALLOC, MAIN])))
            self.assertEqual("≥" in self.run_cli("functions", "run"), is_cut)

    def test_glibc_with_lines_is_system_code(self):
        text = dhat(({"gb": 8}, [MALLOC, "0x4B00: _IO_file_doallocate (filedoalloc.c:101)",
                                 "0x4B10: outstring_func (vfprintf-internal.c:239)",
                                 "0x4B20: printf (printf.c:33)",
                                 "0x1090: printf (stdio2.h:86)", MAIN]))
        self.assertEqual(self.costs(text, "--hide-system"), {"main": 8})

    def test_library_code_is_told_without_folders(self):
        text = dhat(({"gb": 8}, [MALLOC, "0x20: alloc (alloc.rs:95)",
                                 "0x20: <str>::to_lowercase (str.rs:641)",
                                 "0x18: core::fmt::write (mod.rs:1664)", "0x10: push (mod.rs:7)",
                                 "0x10: add (till.rs:3)", "0x10: till::main (till.rs:9)",
                                 "0x08: main (in /opt/till)"]))
        self.assertEqual(self.costs(text, "--hide-system"), {"add": 8})

    def test_rusts_library_is_told_by_name(self):
        frames = [
            "0x56: <dhat::Alloc as core::alloc::global::GlobalAlloc>::alloc (dhat/src/lib.rs:1:1)",
            "0x58: alloc::raw_vec::RawVec<T,A>::grow (src/raw_vec/mod.rs:464:47)",
            "0x58: <T as alloc::string::ToString>::to_string (alloc/src/string.rs:2:1)",
            "0x58: <till::Row as core::clone::Clone>::clone (till/src/main.rs:9:5)"]
        text = dhat(({"gb": 8}, frames), mode="rust-heap")
        self.assertEqual(self.lines(text), {9: 8})

    def test_a_cut_table_keeps_the_costs(self):
        cut = self.SEED[:self.SEED.index("load(int)")]
        self.assertEqual(self.info(cut)["totals"]["allocated"], 4396)
        self.assertNotEqual(self.warnings(cut), "")

    def test_a_wrong_index(self):
        self.assertIn("does not define", self.warnings(self.SEED.replace("[1,2,3,4]", "[1,99]")))


class MassifFiles(HeapTest):
    SEED = (SEEDS / "massif/till.massif").read_text()

    def test_only_the_peak_counts(self):
        self.assertEqual(self.info(self.SEED)["totals"], {"peak": 900})
        self.assertEqual(self.warnings(self.SEED), "")

    def test_totals_above_the_threshold_are_lower_bounds(self):
        self.assertEqual(self.costs(self.SEED, key="inclusive")["main"], 885)
        self.assertRegex(self.run_cli("functions", self.write("run", self.SEED)), r"≥.*main")

    def test_a_heap_that_only_grows(self):
        tree = (50, "detailed", ["n0: 50 " + MAIN])
        self.assertIn("no peak", self.warnings(massif((0, "empty", []), tree)))
        self.assertIn("missed the peak", self.warnings(massif(tree, (90, "empty", []))))
        self.assertEqual(self.costs(massif((20, "peak", ["n0: 20 " + MAIN]), tree)), {"main": 50})

    def test_a_damaged_tree_is_left_out(self):
        for text in [self.SEED[:self.SEED.index("   n0: 885")], self.SEED.replace("885", "999")]:
            self.assertEqual(self.costs(text), {"main": 100})
            self.assertIn("snapshot", self.warnings(text))

    def test_a_range_is_refused_with_the_reason(self):
        path = self.write("run", self.SEED)
        self.assertIn("only snapshots", self.misuse("functions", "--to=1", path))


class V8Files(HeapTest):
    SEED = (SEEDS / "heapprofile/till.heapprofile").read_text()

    def test_cost_is_on_first_lines(self):
        self.assertEqual(self.info(self.SEED)["format"], "v8-heapprofile")
        self.assertEqual(self.costs(self.SEED, key="inclusive"), {"load": 1572880, "push": 1048576})
        self.assertEqual(self.lines(self.SEED)[5], 524304)

    def test_a_forgotten_script_is_no_built_in(self):
        text = self.SEED.replace('"file:///src/till.js","lineNumber":4', '"","lineNumber":-1')
        rows = self.ask("functions", self.write("run", text))["functions"]
        self.assertEqual({row["name"]: row["file"] for row in rows},
                         {"load": "[script 8]", "push": None})
