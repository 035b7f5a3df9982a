"""A Kuroko trace has stacks if just one tree fits its lines."""
import random
from collections import Counter

from cli_test import CliTest


def line(caller, callee, time):
    origin = "stdin (root)@(nil)" if caller == "(root)" else f"a.krk {caller}@0x1"
    return f"{origin} 9 a.krk {callee}@0x1 2 0.{time:09}\n"


def returns(caller, name, own, calls):
    """The lines of one call, as caller, callee and duration."""
    inner = [returns(name, *call) for call in calls]
    return [row for rows in inner for row in rows] + [
        (caller, name, own + sum(rows[-1][2] for rows in inner))]


def count_trees(rows, pending=()):
    """Tries every way for a call to take the finished calls before it."""
    if not rows:
        return len(pending) == 1
    count = 0
    for first in range(len(pending), -1, -1):
        taken = pending[first:]
        if (all(row[0] == rows[0][1] for row in taken)
                and sum(row[2] for row in taken) <= rows[0][2]):
            count += count_trees(rows[1:], pending[:first] + (rows[0],))
    return count


def grow(chance, depth):
    return (chance.choice("fg"), chance.randrange(1, 9),
            [grow(chance, depth - 1) for _ in range(chance.randrange(3) if depth else 0)])


def fold(above, name, own, calls):
    return sum((fold(f"{above};{name}", *call) for call in calls),
               Counter({f"{above};{name}": own}))


class Stacks(CliTest):
    def trace(self, rows):
        return self.write("run", "".join(line(*row) for row in rows))

    def costs(self, rows):
        return {row["name"]: (row["self"], row["inclusive"], row["called"])
                for row in self.ask("functions", self.trace(rows))["functions"]}

    def test_stacks_are_given_just_when_they_are_determined(self):
        seen = Counter()
        for seed in range(60):
            module = ("<module>", 1, [grow(random.Random(seed), 3)])
            rows = returns("(root)", *module)
            is_determined = count_trees(rows) == 1
            seen[is_determined] += 1
            self.finish(self.start("convert", "-o", "out.folded", self.trace(rows)),
                        0 if is_determined else 1)
            if is_determined:
                self.assertEqual(sorted((self.directory / "out.folded").read_text().splitlines()),
                                 sorted(f"{stack} {time}"
                                        for stack, time in fold("(root)", *module).items()))
        self.assertGreater(min(seen[True], seen[False]), 5)

    def test_threads_and_cut_traces_have_none(self):
        rows = returns("(root)", "<module>", 1, [("f", 2, [])])
        for other in (rows[:-1], [("(root)", "run", 1)] + rows):
            self.finish(self.start("functions", "--focus", "f", self.trace(other)), 2)

    def test_what_a_generator_calls_counts_once(self):
        rows = [("produce", "work", 300), ("produce", "work", 400), ("<module>", "consume", 900),
                ("(root)", "<module>", 1000)]
        self.assertEqual(self.costs(rows), {
            "work": (700, 700, 2), "produce": (0, 700, 0), "consume": (200, 900, 1),
            "<module>": (100, 1000, 1), "(root)": (0, 1000, 0)})
        self.assertEqual(self.ask("info", "run")["totals"], {"nanoseconds": 1000})

    def test_a_generator_that_either_call_could_hold_is_warned_of(self):
        self.trace([("produce", "work", 300), ("<module>", "other", 500),
                    ("(root)", "<module>", 1000)])
        self.assertIn("may count twice", self.ask("info", "run")["warnings"][0]["message"])
