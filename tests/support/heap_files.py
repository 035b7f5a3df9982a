"""Writes small heap profiles. A stack is a list of (function, line), the outermost first."""
import json
from typing import Sequence

Stack = Sequence[tuple[str, int]]


class Heaptrack:
    """Every function is in till.c."""

    def __init__(self) -> None:
        self.lines = ["v 10400 3", "X ./till", "s 9 /opt/till", "s b /src/till.c"]
        self.counts = {"s": 2, "i": 0, "t": 0, "a": -1}
        self.known: dict[str, int] = {}

    def define(self, line: str) -> int:
        if line not in self.known:
            self.lines.append(line)
            self.counts[line[0]] += 1
            self.known[line] = self.counts[line[0]]
        return self.known[line]

    def kind(self, size: int, stack: Stack) -> int:
        parent = 0
        for name, line in stack:
            string = self.define(f"s {len(name):x} {name}")
            place = self.define(f"i {string << 12 | line:x} 1 {string:x} 2 {line:x}")
            parent = self.define(f"t {place:x} {parent:x}")
        return self.define(f"a {size:x} {parent:x}")

    def allocate(self, kind: int, count: int = 1) -> None:
        self.lines += [f"+ {kind:x}"] * count

    def free(self, kind: int, count: int = 1) -> None:
        self.lines += [f"- {kind:x}"] * count

    def tick(self, milliseconds: int) -> None:
        self.lines.append(f"c {milliseconds:x}")

    def text(self) -> str:
        return "\n".join(self.lines) + "\n\n# strings: 1\n# ips: 1\n"


def dhat(*points: tuple[dict[str, int], Sequence[str]], mode: str = "heap") -> str:
    """Each point has its costs, and the texts of its frames, the innermost first."""
    table = ["[root]", *dict.fromkeys(frame for _, frames in points for frame in frames)]
    return json.dumps({
        "dhatFileVersion": 2, "mode": mode, "bklt": mode.endswith("heap"), "bkacc": mode == "heap",
        "pps": [{**costs, "fs": [table.index(frame) for frame in frames]}
                for costs, frames in points],
        "ftbl": table})


def massif(*snapshots: tuple[int, str, Sequence[str]], unit: str = "i") -> str:
    """Each snapshot has its bytes, the kind of its tree, and the lines below the root."""
    lines = ["desc: (none)", "cmd: ./till", f"time_unit: {unit}"]
    for number, (size, kind, tree) in enumerate(snapshots):
        lines += [f"snapshot={number}", f"time={number * 1000}", f"mem_heap_B={size}",
                  "mem_heap_extra_B=0", "mem_stacks_B=0", f"heap_tree={kind}"]
        if kind != "empty":
            n_children = sum(line[0] == "n" for line in tree)
            lines.append(f"n{n_children}: {size} (heap allocation functions)")
            lines += [" " + line for line in tree]
    return "\n".join(lines) + "\n"
