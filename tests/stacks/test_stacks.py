"""The call tree, the stack filters and time order, held to sums over random raw stacks."""
import collections
import json
import random
import resource

from cli_test import CliTest

NAMES = "abcde"


def make_stacks(seed):
    rng = random.Random(seed)
    stacks = collections.Counter({tuple(NAMES): 1})
    for _ in range(rng.randrange(1, 30)):
        stacks[tuple(rng.choices(NAMES, k=rng.randrange(1, 9)))] += rng.randrange(1, 50)
    return stacks


def collapse(stack):
    kept = []
    for name in stack:
        kept = kept[:kept.index(name) + 1] if name in kept else kept + [name]
    return tuple(kept)


def sum_paths(stacks):
    paths = collections.defaultdict(lambda: [0, 0])
    for stack, count in stacks:
        paths[stack][0] += count
        for end in range(1, len(stack) + 1):
            paths[stack[:end]][1] += count
    return dict(paths)


class Stacks(CliTest):
    def save(self, stacks):
        lines = [f"{';'.join(stack)} {count}\n" for stack, count in stacks.items()]
        return self.write("run.folded", "".join(lines))

    def tree(self, *arguments):
        paths, way, last = {}, (), {}
        for row in self.ask("tree", *arguments)["tree"]:
            way = way[:row["depth"]] + (row["name"],)
            self.assertNotIn(way, paths)
            self.assertLessEqual(row["inclusive"], last.get(way[:-1], row["inclusive"]))
            last[way[:-1]] = row["inclusive"]
            paths[way] = [row["self"], row["inclusive"]]
            self.assertFalse(row["estimated"])
        return paths

    def test_trees_are_sums_over_stacks(self):
        for seed in range(12):
            stacks = make_stacks(seed)
            path = self.save(stacks)
            paths = sum_paths(stacks.items())
            self.assertEqual(self.tree(path), paths, seed)
            self.assertEqual(self.tree(path, "--depth", "1"),
                             {way: costs for way, costs in paths.items() if len(way) <= 2})
            upward = sum_paths((stack[::-1], count) for stack, count in stacks.items())
            self.assertEqual(self.tree(path, "--bottom-up"), {
                way: [total if len(way) == 1 else 0, total] for way, (_, total) in upward.items()})
            self.assertEqual(self.tree(path, "--function", "b"), sum_paths(
                (stack[stack.index("b"):], n) for stack, n in stacks.items() if "b" in stack))

    def test_filters_reach_every_figure(self):
        for seed in range(8):
            stacks = make_stacks(seed)
            path = self.save(stacks)
            for options, keep, change in [
                (["--focus", "a"], lambda stack: "a" in stack, tuple),
                (["--focus", "a", "--focus", "b"], lambda stack: {"a", "b"} <= set(stack), tuple),
                (["--drop", "c"], lambda stack: "c" not in stack, tuple),
                (["--collapse-recursion"], lambda stack: True, collapse),
                (["--focus", "d", "--collapse-recursion"], lambda stack: "d" in stack, collapse),
            ]:
                kept = [(change(stack), count) for stack, count in stacks.items() if keep(stack)]
                self.assertEqual(self.tree(path, *options), sum_paths(kept), (seed, options))
                answer = self.ask("functions", path, *options)
                self.assertEqual(answer["total"], sum(count for _, count in kept))
                self.assertEqual(
                    {row["name"]: row["inclusive"] for row in answer["functions"]},
                    {name: sum(count for stack, count in kept if name in stack)
                     for name in NAMES if any(name in stack for stack, _ in kept)})

    def test_focus_narrows_lines_and_the_heat_table(self):
        path = self.write("py.folded", "main (m.py:1);parse (m.py:5);scan (m.py:9) 3\n"
                                       "main (m.py:2);scan (m.py:9) 40\n")
        lines = self.ask("lines", path, "--focus", "parse")["lines"]
        self.assertEqual([(row["line"], row["self"]) for row in lines], [(9, 3)])
        self.assertEqual(self.ask("heat", path, "--focus", "parse")["counted"], 3)

    def test_a_call_graph_marks_estimates_and_refuses_filters(self):
        path = self.write("run.out", "events: Ir\nfn=main\ncfn=a\ncalls=1 1\n1 30\n"
                          "cfn=b\ncalls=1 1\n1 10\nfn=a\ncfn=c\ncalls=1 1\n1 30\n"
                          "fn=b\ncfn=c\ncalls=1 1\n1 10\nfn=c\n1 20\ncfn=d\ncalls=2 1\n1 20\n"
                          "fn=d\n1 20\n")
        rows = self.ask("tree", path)["tree"]
        self.assertEqual([(row["name"], row["inclusive"], row["estimated"]) for row in rows[:4]],
                         [("main", 40, False), ("a", 30, False), ("c", 30, True), ("d", 15, True)])
        self.assertIn("no whole stacks",
                      self.finish(self.start("functions", path, "--focus", "a"), 2)[1])

    def test_a_chain_of_diamonds_ends_where_it_is_negligible(self):
        levels, cost = 50, 2 ** 52
        text = f"events: Ir\nfn=main\ncfn=a0\ncalls=1 1\n1 {cost}\ncfn=b0\ncalls=1 1\n1 {cost}\n"
        for level in range(levels):
            for side in "ab":
                text += f"fn={side}{level}\n" + "".join(
                    f"cfn={callee}{level + 1}\ncalls=1 1\n1 {cost // 2}\n" for callee in "ab")
        path = self.write("run.out", text + f"fn=a{levels}\n1 {cost}\nfn=b{levels}\n1 {cost}\n")
        limits = {resource.RLIMIT_CPU: 60}

        for direction in [], ["--bottom-up"]:
            answer = self.ask("tree", path, *direction, limits=limits)
            self.assertGreaterEqual(min(row["inclusive"] for row in answer["tree"]),
                                    answer["total"] / 10_000)
            self.assertEqual(answer["negligible_paths"], 2 ** 14)
            self.assertEqual(answer["negligible_cost"], answer["total"])
            self.assertEqual(self.ask("tree", path, "--limit", "9", *direction)["tree"],
                             answer["tree"][:9])
        self.assertIn("negligible paths are left out", self.run_cli("tree", path, "--depth", "99"))
        picture = self.directory / "tree.svg"
        self.run_cli("export", "tree", "--depth", "99", path, "-o", picture, limits=limits)
        self.assertEqual(picture.read_text().count("On this path"), 300)

    def test_a_misspelled_focus_is_refused(self):
        child = self.start("tree", self.save({("parse",): 1}), "--focus", "pars")
        self.assertIn("nearest: parse", self.finish(child, 2)[1])

    def test_a_stack_of_100_000_frames(self):
        path = self.save({tuple(f"f{i % 50_000}" for i in range(100_000)): 2})
        self.assertEqual(self.ask("tree", path)["tree"][-1]["depth"], 99_999)
        self.assertEqual(len(self.ask("tree", path, "--collapse-recursion")["tree"]), 50_000)

    def test_time_order_keeps_calls_apart(self):
        events = [{"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": start, "dur": length}
                  for name, start, length in [("outer", 0, 9000), ("load", 1000, 2000),
                                              ("load", 5000, 3000), ("outer", 10_000, 1000)]]
        picture = self.directory / "time.svg"
        self.run_cli("export", "flame", "--by-time", self.write("t.json", json.dumps(events)),
                     "-o", picture)
        for call in ["load\nFrom 1.0 ms, for 2.00 ms", "load\nFrom 5.0 ms, for 3.00 ms",
                     "outer\nFrom 0 ms, for 9.00 ms", "outer\nFrom 10.0 ms, for 1.00 ms"]:
            self.assertIn(call, picture.read_text().replace("\xa0", " "))

    def test_time_order_keeps_overlapping_spans_at_their_times(self):
        events = [{"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": start, "dur": length}
                  for name, start, length in [("load", 0, 4000), ("send", 2000, 7000),
                                              ("sign", 5000, 1000)]]
        picture = self.directory / "time.svg"
        self.run_cli("export", "flame", "--by-time", self.write("t.json", json.dumps(events)),
                     "-o", picture)
        for call in ["load\nFrom 0.0 ms, for 4.00 ms", "send\nFrom 2.0 ms, for 7.00 ms",
                     "sign\nFrom 5.0 ms, for 1.00 ms"]:
            self.assertIn(call, picture.read_text().replace("\xa0", " "))

    def test_many_overlapping_spans_need_no_more_lanes_than_few(self):
        events = [{"ph": phase, "cat": "c", "id": i, "pid": 1, "tid": 1, "name": "send", "ts": time}
                  for i in range(30000) for phase, time in (("b", 100 * i), ("e", 100 * i + 170))]
        picture = self.run_cli("export", "flame", "--by-time",
                               self.write("t.json", json.dumps(events)), "-o", "-")
        self.assertEqual(picture.count(">1/1 ·"), 2)

    def test_contexts_do_not_keep_the_start_of_a_program(self):
        text = ("events: Ir\nfn=(below main)'_start\ncfn=main'(below main)\ncalls=1 0\n0 9\n"
                "fn=main'(below main)\n0 9\n")
        picture = self.run_cli("export", "flame", self.write("run", text), "-o", "-")
        self.assertNotIn(">(below main)", picture)
        self.assertIn(">main", picture)

    def time_order(self, samples, *options):
        """SAMPLES are a thread, a time in milliseconds and a stack."""
        path = self.write("run.perf", "".join(
            f"app {thread} {1 + time / 1000:.6f}: 1000000 cpu-clock:\n"
            + "".join(f"\t 1000 {name} (/app)\n" for name in reversed(stack)) + "\n"
            for thread, time, stack in sorted(samples, key=lambda sample: sample[1])))
        picture = self.directory / "time.svg"
        self.run_cli("export", "flame", "--by-time", path, "-o", picture, *options)
        return picture.read_text()

    def test_a_preempted_call_is_one_frame_and_a_long_pause_parts_two(self):
        turns = [(1, time, ["run", "parse"]) for time in range(100) if time % 12 < 4]
        self.assertEqual(self.time_order(turns).count("parse\nFrom"), 1)
        later = [(1, time + 1000, stack) for _, time, stack in turns]
        self.assertEqual(self.time_order(turns + later).count("parse\nFrom"), 2)

    def test_samples_without_a_stack_do_not_part_a_call(self):
        picture = self.time_order([(1, time, ["gc"] if 4 < time % 10 < 8 else ["run", "parse"])
                                   for time in range(50)])
        self.assertEqual((picture.count("parse\nFrom"), picture.count("gc\nFrom")), (1, 5))
        self.assertIn("35 samples", picture.replace("\xa0", " "))

    def test_rare_deep_stacks_give_way_to_the_programs_own_levels(self):
        own = ["main", "plug", "alpha", "inner"]
        samples = [(1, time, own + [f"irq{i}" for i in range(20)] * (time == 500))
                   for time in range(1000)]
        samples += [(2, time, ["work"]) for time in range(500)]
        picture = self.time_order(samples, "--limit", "9")
        for name in own:
            self.assertIn(f"{name}\nFrom", picture)

    def test_a_deep_thread_keeps_the_levels_that_tell_most(self):
        chain = [f"pass{i}" for i in range(50)]
        samples = [(1, time, [*chain, "parse" if time < 60 else "draw"]) for time in range(100)]
        samples += [(2, time, ["work"]) for time in range(50)]
        picture = self.time_order(samples, "--limit", "8")
        self.assertLessEqual(picture.count("\nFrom"), 7)
        for name in "pass0", "parse", "draw", "work":
            self.assertIn(f"{name}\nFrom", picture)
        self.assertEqual(self.time_order(samples, "--start-up").count("\nFrom"), 53)

    def test_a_deep_tree_goes_on_indenting(self):
        path = self.save({tuple(f"f{i}" for i in range(100)): 1})
        rows = self.run_cli("tree", path, "--depth", "99", "--limit", "100").splitlines()[-100:]
        for parent, child in zip(rows, rows[1:]):
            self.assertNotEqual(parent.count("·"), child.count("·"))
