"""Xdebug's records give exact stacks. The truth is the tree that each file is made from."""
import gzip
import random
from collections import Counter

from cli_test import CliTest

HEADER = ("version: 1\ncreator: xdebug 3.2.0 (PHP 8.2.1)\ncmd: /app.php\npart: 1\n"
          "positions: line\n\nevents: Time_(10ns) Memory_(bytes)\n\n")
# A call is a name, the line that makes it, its self time and its own calls.
CHAIN = ("{main}", 0, 1, [
    ("run", 20, 10, [("auth", 3, 100, [("run", 7, 10, [("query", 3, 5000, [])])])]),
    ("run", 21, 10, [("cache", 3, 300, [])])])


def total(call):
    return call[2] + sum(map(total, call[3]))


def record(call, ids):
    def spell(name):
        return f"({ids[name]})" if name in ids else f"({ids.setdefault(name, len(ids) + 2)}) {name}"

    file = "(1)" if ids else "(1) /app.php"
    return (f"fl={file}\nfn={spell(call[0])}\n2 {call[2]} 8\n"
            + "".join(f"cfl=(1)\ncfn={spell(made[0])}\ncalls=1 0 0\n{made[1]} {total(made)} 0\n"
                      for made in call[3]) + "\n")


def records(call, ids):
    for callee in call[3]:
        yield from records(callee, ids)
    yield record(call, ids)


def profile(*roots):
    ids = {}
    return HEADER + "".join("".join(records(root, ids)) for root in roots) + "summary: 1 1\n"


def walk(call, above=()):
    yield above + (call[0],), call
    for callee in call[3]:
        yield from walk(callee, above + (call[0],))


def fold(*roots):
    stacks = Counter()
    for root in roots:
        for stack, call in walk(root):
            stacks[";".join(stack)] += call[2]
    return stacks


def grow(chance, depth):
    return (chance.choice("abcd"), chance.randrange(3, 6), chance.randrange(1, 1 << 20),
            [grow(chance, depth - 1) for _ in range(chance.randrange(1, 4) if depth else 0)])


class XdebugStacks(CliTest):
    def stacks(self, *names):
        self.finish(self.start("convert", "-o", "out.folded", *names))
        lines = (self.directory / "out.folded").read_text().splitlines()
        return Counter({line.rsplit(" ", 1)[0]: int(line.rsplit(" ", 1)[1]) for line in lines})

    def functions(self, *arguments):
        return {row["name"]: row for row in self.ask("functions", *arguments)["functions"]}

    def test_totals_in_a_cycle(self):
        rows = self.functions(self.write("run", profile(CHAIN)))
        self.assertEqual({name: (row["inclusive"], row["called"]) for name, row in rows.items()},
                         {"{main}": (5431, 0), "run": (5430, 3), "auth": (5110, 1),
                          "query": (5000, 1), "cache": (300, 1)})
        self.assertFalse(any(row["lower_bound"] for row in rows.values()))

    def test_focus_and_drop(self):
        self.write("run", profile(CHAIN))
        self.assertEqual(self.ask("functions", "--focus", "auth", "run")["total"], 5110)
        self.assertEqual(self.ask("info", "--focus", "auth", "run")["warnings"], [])
        rows = self.functions("--drop", "auth", "run")
        self.assertEqual((rows["run"]["inclusive"], rows["run"]["called"]), (320, 2))
        rows = self.functions("--event", "Memory_(bytes)", "run")
        self.assertEqual(rows["auth"]["inclusive"], 24)

    def test_random_trees(self):
        roots = [grow(random.Random(seed), 7) for seed in range(4)]
        text = profile(*roots)
        for contents in (text, text.replace("\n", "\r\n"), gzip.compress(text.encode())):
            self.assertEqual(self.stacks(self.write("run", contents)), fold(*roots))
        self.assertEqual(
            {(row["caller"], row["callee"]): row["count"]
             for row in self.ask("calls", "run")["calls"]},
            Counter(stack[-2:] for root in roots for stack, _ in walk(root) if len(stack) > 1))

    def test_totals_of_a_file_that_is_read_in_ranges(self):
        root = ("{main}", 0, 1, [grow(random.Random(seed), 8) for seed in range(200)])
        totals, calls = Counter(), Counter()
        for stack, call in walk(root):
            totals.update(dict.fromkeys(stack, call[2]))
            calls[call[0]] += len(stack) > 1
        self.write("run", profile(root))
        # With an event named, the totals come from the stacks.
        for options in ((), ("--event", "Time_(10ns)")):
            self.assertEqual({name: (row["inclusive"], row["called"])
                              for name, row in self.functions(*options, "run").items()},
                             {name: (totals[name], calls[name]) for name in totals})

    def test_lines_and_memory_of_a_file_that_is_read_in_ranges(self):
        def add_lines(call, above):
            lines.update(dict.fromkeys(above | {2}, call[2]))
            for callee in call[3]:
                add_lines(callee, above | {callee[1]})

        root = ("{main}", 0, 1, [grow(random.Random(seed), 8) for seed in range(200)])
        lines = Counter()
        add_lines(root, set())
        self.write("run", profile(root))
        self.assertEqual({row["line"]: row["inclusive"]
                          for row in self.ask("lines", "--with-calls", "run")["lines"]}, lines)
        self.assertEqual({name: row["self"] for name, row
                          in self.functions("--event", "Memory_(bytes)", "run").items()},
                         {name: 8 * count for name, count
                          in Counter(call[0] for _, call in walk(root)).items()})

    def test_many_long_calls(self):
        slow = [("slow", 4, 4_000_000_000, [])] * 300
        root = ("{main}", 0, 1, [("all", 3, 7, slow), CHAIN[3][1]])
        self.assertEqual(self.stacks(self.write("run", profile(root))), fold(root))
        self.assertEqual(self.functions("run")["all"]["inclusive"], 1_200_000_000_007)

    def test_totals_of_files_that_cannot_be_folded(self):
        wide = ("{main}", 0, 1, [CHAIN[3][0], ("huge", 4, 1 << 40, CHAIN[3] * 3000)] * 2)
        text = profile(CHAIN)
        for contents in (profile(wide), text[:text.rindex("cfl=")],
                         text + "\n==== NEW PROFILING FILE ====\n" + text):
            self.write("run", contents)
            self.assertEqual(self.functions("run"),
                             self.functions("--event", "Time_(10ns)", "run"))

    def test_more_calls_than_are_kept_in_memory(self):
        root = ("{main}", 0, 1, [("f", 4, 1 << 40, []), ("g", 5, (1 << 40) + 9, [])] * 140000)
        self.assertEqual(self.stacks(self.write("run", profile(root))), fold(root))

    def test_files_and_appended_runs(self):
        big = [("{main}", 0, 1, [grow(random.Random(seed), 4)] * 900) for seed in (1, 2)]
        self.write("one", profile(big[0]))
        self.write("two", profile(big[1]) + "\n==== NEW PROFILING FILE ====\n" + profile(CHAIN))
        self.assertEqual(self.stacks("one", "two"), fold(*big, CHAIN))
        self.assertEqual(self.ask("functions", "--part", "3", "one", "two")["total"], 5431)

    def test_a_cut_file_keeps_its_finished_calls(self):
        text = profile(CHAIN)
        self.assertEqual(self.stacks(self.write("run", text[:text.rindex("fl=(1)\nfn=")])),
                         fold(*CHAIN[3]))
        for end in (text.rindex("cfl="), text.rindex("310") + 2):
            self.assertEqual(self.stacks(self.write("run", text[:end])), fold(CHAIN))

    def test_a_cut_among_like_calls(self):
        root = ("{main}", 0, 1, [("f", 4, 50, []), ("g", 5, 60, [])] + [("h", 6, 70, []),
                                                                        ("g", 5, 60, [])] * 2)
        text = profile(root)
        end = text.index("cfl=", text.index("5 60 0"))
        self.assertEqual(self.stacks(self.write("run", text[:end])), fold(root))

    def test_the_graph_counts_calls(self):
        self.run_cli("export", "graph", "--function", "auth", "-o", "out.dot",
                     self.write("run", profile(CHAIN)))
        self.assertIn("1×", (self.directory / "out.dot").read_text())

    def test_fibers_count_once(self):
        leaf, pause = ("leaf", 3, 700, []), ("php::Fiber::suspend", 4, 330, [])
        start, resume = ("php::Fiber->start", 8, 720, []), ("php::Fiber->resume", 9, 60, [])
        between, last = ("leaf", 8, 300, []), ("leaf", 5, 40, [])
        work, main = ("work", 0, 5, [leaf, pause, last]), ("{main}", 0, 9, [start, between, resume])
        ids = {}
        self.write("run", HEADER + "".join(
            record(call, ids) for call in (leaf, start, between, pause, last, work, resume, main))
            + "summary: 1 1\n")
        self.assertEqual(self.stacks("run"),
                         Counter({"work": 5, "work;leaf": 740, "{main}": 9, "{main};leaf": 300}))
        self.assertEqual(self.ask("info", "run")["totals"]["Time_(10ns)"], 1054)
        self.assertEqual(self.functions("run")["php::Fiber->resume"]["called"], 1)

    def test_records_that_do_not_fit_stay_a_call_graph(self):
        for text in (profile(CHAIN).replace("calls=1", "calls=2", 1),
                     profile(CHAIN).replace("2 5000 8", "2 4000 8"),
                     profile(("top", 0, 1, [CHAIN])).replace("20 5120 0", "20 310 0")
                     .replace("21 310 0", "21 5120 0")):
            child = self.start("functions", "--focus", "auth", self.write("run", text))
            self.assertIn("do not fit", self.finish(child, 2)[1])
            self.assertEqual(self.functions("run")["cache"]["inclusive"], 300)

    def test_advice_is_the_producers(self):
        for text, word in ((profile(CHAIN), "Xdebug"), ("events: Ir\nfn=f\n1 5\n", "--dump-instr"),
                           ("events: Ticks\nfn=f\n1 5\n", "records no addresses")):
            self.assertIn(word, self.refusal("blocks", self.write("run", text)))
