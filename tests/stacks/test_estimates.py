"""Paths that are estimated from a call graph, held to the totals of the stacks behind it."""
import collections
import marshal
import random
import subprocess
import sys

from cli_test import CliTest

IMPORTING = """
def main():
    import argparse, json
    sorted(range(3000), key=lambda n: sorted(str(n)))
main()
"""


def with_levels(stacks):
    """The call graph that Valgrind would write."""
    selves, calls = collections.Counter(), collections.Counter()
    for stack, cost in stacks:
        names = [name + "'2" * (name in stack[:i]) for i, name in enumerate(stack)]
        selves[names[-1]] += cost
        for call in zip(names, names[1:]):
            calls[call] += cost
    return ("creator: callgrind-3.19.0\nevents: Ir\n"
            + "".join(f"fn={name}\n1 {cost}\n" for name, cost in selves.items())
            + "".join(f"fn={caller}\ncfn={callee}\ncalls=1 1\n1 {cost}\n"
                      for (caller, callee), cost in calls.items()))


def run_interpreter(seed):
    callees = {"main": ["eval"], "eval": ["call", "add", "load"], "call": ["eval", "sort", "alloc"],
               "sort": ["call", "swap"], "load": ["parse", "eval"], "parse": ["expr", "alloc"],
               "expr": ["parse", "alloc"]}
    rng = random.Random(seed)
    for _ in range(60):
        stack = ["main", "eval"]
        while stack[-1] in callees and rng.random() < 0.9:
            stack.append(rng.choice(callees[stack[-1]]))
        yield stack, rng.randrange(1000, 100_000)


class Estimates(CliTest):
    def paths(self, *arguments):
        way = ()
        for row in self.ask("tree", "--merge-contexts", *arguments)["tree"]:
            way = way[:row["depth"]] + (row["name"],)
            yield way, row

    def drawn(self, *arguments):
        totals = collections.Counter()
        for way, row in self.paths(*arguments):
            totals[way[-1]] += row["inclusive"] * (way[-1] not in way[:-1])
        return totals

    def test_recursion_is_drawn_where_a_total_needs_it(self):
        path = self.write("run.out", with_levels([(["main", "a", "b", "a", "leaf"], 80),
                                                  (["main", "a", "b"], 15), (["main", "a"], 5)]))
        self.assertEqual({way[1:]: row["inclusive"] for way, row in self.paths(path)
                          if way[-1] != "leaf"},
                         {(): 100, ("a",): 100, ("a", "b"): 95, ("a", "b", "a"): 80})
        self.assertAlmostEqual(self.drawn(path)["leaf"], 80, delta=1)

    def test_frames_add_up_to_totals_in_both_directions(self):
        for seed in range(6):
            stacks = list(run_interpreter(seed))
            path = self.write("run.out", with_levels(stacks))
            calls = {call for stack, _ in stacks for call in zip(stack, stack[1:])}
            whole = sum(cost for _, cost in stacks)
            for direction in [], ["--bottom-up"]:
                drawn = self.drawn(path, *direction)
                for name in {name for stack, _ in stacks for name in stack}:
                    self.assertAlmostEqual(
                        drawn[name], sum(cost for stack, cost in stacks if name in stack),
                        delta=0.02 * whole, msg=(seed, name, direction))
            self.assertLessEqual({way[-2:] for way, _ in self.paths(path) if len(way) > 1}, calls)

    def test_an_import_within_a_function(self):
        path = self.directory / "run.prof"
        subprocess.run([sys.executable, "-m", "cProfile", "-o", path,
                        self.write("app.py", IMPORTING)], check=True)
        stated = next(row[3] for (file, _, name), row in marshal.loads(path.read_bytes()).items()
                      if name == "main" and file.endswith("app.py"))
        self.assertAlmostEqual(self.drawn(path)["main"] / 1e9, stated, delta=0.02 * stated)
        self.assertFalse([row for row in self.ask("calls", path)["calls"]
                          if row["nested"] and "sorted" in row["callee"]])

    def test_a_graph_in_percent_has_no_other_unit(self):
        path = self.write("run.out", with_levels(run_interpreter(0)))
        picture = self.directory / "graph.svg"
        self.run_cli("export", "graph", "--merge-contexts", path, "-o", picture)
        self.assertRegex(picture.read_text(), r"≤\s[\d.]+\s%")
