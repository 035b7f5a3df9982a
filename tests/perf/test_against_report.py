#!/usr/bin/env python3
"""Records fixtures/phases.c, and compares Heatline's costs with those of `perf report`.

Given the paths of perf.data files, it compares on those instead.
"""
import collections
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SKIPPED = 77
SOURCE = Path(__file__).parent / "fixtures" / "phases.c"
BUILDS = {
    "frame-pointers": (["-O0"], ["-g"]),
    "dwarf": (["-O2"], ["--call-graph=dwarf"]),
    "flat": (["-O2"], []),
}


def run(*command):
    environment = {**os.environ, "DEBUGINFOD_URLS": ""}
    done = subprocess.run(command, check=True, capture_output=True, text=True, env=environment)
    return done.stdout


def source_name(symbol):
    """perf leaves out parameters, and at times the suffix of a compiler's copy."""
    symbol = re.sub(r"(?<!operator)\(([^()]|\([^()]*\))*\)( const)?$", "", symbol)
    return re.sub(r"(\.(isra|constprop|part|lto_priv|cold)(\.\d+)?)+$", "", symbol)


def report(recording, *options):
    """Rows of the numbers before the symbol, and the symbol."""
    text = run("perf", "report", "-i", recording, "--stdio", "-g", "none", "-s", "sym", *options)
    for line in text.splitlines():
        row = re.match(r"([ \d.%]+)\[.\] (.*?)\s*$", line)
        if row:
            symbol = "[unknown]" if re.fullmatch(r"(0x)?[0-9a-f]{16}", row[2]) else row[2]
            yield [float(number) for number in row[1].replace("%", "").split()], symbol


def compare_self(recording, rows):
    theirs, ours = collections.Counter(), collections.Counter()
    for (_, period), symbol in report(recording, "--no-children", "--show-total-period"):
        theirs[source_name(symbol)] += int(period)
    for row in rows:
        ours[source_name(row["name"])] += row["self"]
    ours = +ours

    assert sum(ours.values()) == sum(theirs.values()) > 0
    for name in theirs.keys() & ours.keys():
        assert ours[name] == theirs[name], (name, ours[name], theirs[name])
    # Where code has several names, as memcpy does, the two commands choose differently.
    only_ours = {name: ours[name] for name in ours.keys() - theirs.keys()}
    only_theirs = {name: theirs[name] for name in theirs.keys() - ours.keys()}
    assert sorted(only_ours.values()) == sorted(only_theirs.values()), (only_ours, only_theirs)
    return theirs.keys() & ours.keys(), len(only_ours)


def compare_inclusive(recording, rows, total):
    """Leaves out inlined functions and namesakes: perf splits them into rows that overlap."""
    theirs, ours = collections.defaultdict(list), collections.defaultdict(list)
    left_out = {"[unknown]"}
    for numbers, symbol in report(recording, "--children"):
        name = source_name(symbol.removesuffix(" (inlined)"))
        theirs[name].append(numbers[0])
        if symbol.endswith(" (inlined)"):
            left_out.add(name)
    for row in rows:
        ours[source_name(row["name"])].append(100 * row["inclusive"] / total)

    names = {name for name in theirs if len(theirs[name]) == len(ours[name]) == 1} - left_out
    for name in names:
        assert abs(ours[name][0] - theirs[name][0]) <= 0.00501, (name, ours[name], theirs[name])
    return names


def compare(recording):
    result = json.loads(
        run(os.environ["HEATLINE_CLI"], "functions", "--json", "--show-inlined=none", recording)
    )
    selves, n_aliased = compare_self(recording, result["functions"])
    inclusives = compare_inclusive(recording, result["functions"], result["total"])
    print(
        f"{Path(recording).name}: {len(selves)} self costs equal, "
        f"and {n_aliased} under another name; {len(inclusives)} inclusive costs equal"
    )
    return selves, inclusives


def record_and_compare(folder):
    for name, (compiling, recording) in BUILDS.items():
        program, data = f"{folder}/{name}", f"{folder}/{name}.data"
        run("cc", "-g", "-pthread", *compiling, "-o", program, SOURCE)
        try:
            run(
                "perf",
                "record",
                "--no-buildid-cache",
                "-e",
                "cpu-clock:u",
                "-F",
                "997",
                *recording,
                "-o",
                data,
                program,
            )
        except subprocess.CalledProcessError as error:
            print("perf may not record here:", error.stderr)
            return SKIPPED
        selves, inclusives = compare(data)
        assert {"merge", "find_key", "parse_key"} <= selves
        assert not recording or {"merge_sort", "run_worker", "main"} <= inclusives
    return 0


def main():
    if not shutil.which("perf"):
        return SKIPPED
    for recording in sys.argv[1:]:
        compare(recording)
    if len(sys.argv) > 1:
        return 0
    with tempfile.TemporaryDirectory() as folder:
        return record_and_compare(folder)


if __name__ == "__main__":
    sys.exit(main())
