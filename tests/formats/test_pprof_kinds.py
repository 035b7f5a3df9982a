"""pprof's profiles of several kinds, frames to drop, and addresses without names."""
import os
import subprocess

from binary_formats import message, varint
from cli_test import CliTest

WAITS = [("contentions", "count"), ("delay", "nanoseconds")]
SPACE = [("inuse_space", "bytes")]


def make(types, stack, value, mapping=(), **patterns):
    """One sample. Its stack has names or addresses, the leaf first."""
    strings = {"": 0}

    def text(word):
        return strings.setdefault(word, len(strings))

    fields = [(1, message((1, text(name)), (2, text(unit)))) for name, unit in types]
    fields.append((2, message((1, bytes(range(1, len(stack) + 1))),
                              (2, varint(value) * len(types)))))
    for number, frame in enumerate(stack, 1):
        if isinstance(frame, str):
            fields += [(4, message((1, number), (4, message((1, number))))),
                       (5, message((1, number), (2, text(frame))))]
        else:
            fields.append((4, message((1, number), (2, 1), (3, frame))))
    if mapping:
        fields.append((3, message((1, 1), (3, 2**64 - 1), (5, text(mapping)))))
    fields += [({"drop": 7, "keep": 8, "default": 14}[key], text(pattern))
               for key, pattern in patterns.items()]
    return message(*fields, *((6, word.encode()) for word in strings))


class PprofKinds(CliTest):
    def selves(self, *arguments):
        return {row["name"]: row["self"] for row in self.ask("functions", *arguments)["functions"]}

    def test_block_and_mutex_profiles_stay_apart_and_behind_the_cpu(self):
        self.write("cpu", make([("cpu", "nanoseconds")], ["main.hash"], 5))
        self.write("block", make(WAITS, ["sync.(*Mutex).Lock"], 70))
        self.write("mutex", make(WAITS, ["sync.(*Mutex).Unlock"], 30))
        self.assertEqual(self.selves("block", "cpu", "mutex"), {"main.hash": 5})
        totals = self.ask("info", "mutex", "block")["totals"]
        self.assertEqual((totals["delay"], totals["mutex_delay"]), (70, 30))
        self.assertEqual(self.ask("functions", "mutex")["event"], "delay")

    def test_heap_and_allocs_count_once(self):
        types = [("alloc_objects", "count"), ("alloc_space", "bytes"), ("inuse_objects", "count"),
                 *SPACE]
        self.write("heap", make(types, ["main.load"], 5))
        self.write("other", make(types, ["main.load"], 7))
        self.write("allocs", make(types, ["main.load"], 5, default="alloc_space"))
        self.write("worker", make(types, ["main.load"], 9, "/gone", default="alloc_space"))
        for files, total in (["heap", "allocs"], 5), (["allocs", "heap"], 5), \
                (["heap", "other"], 12), (["heap", "worker"], 14):
            self.assertEqual(self.selves(*files), {"main.load": total})

    def test_only_what_is_known_to_be_freed_is_called_churn(self):
        self.write("run", make([("alloc_space", "bytes")], ["main.load"], 5_000_000))
        self.assertIn("Much allocation", self.run_cli("findings", "run"))

    def test_fields_that_lie_in_two_chunks_and_ids_of_any_size(self):
        ids = [1, 2**18, 2**63]
        samples = [(2, message((1, b"".join(map(varint, ids[n % 3:] * 5))), (2, n % 3 + 1)))
                   for n in range(30000)]
        rest = [(6, word) for word in (b"", b"cpu", b"a", b"b", b"c")]
        for n, number in enumerate(ids):
            rest += [(4, message((1, number), (4, message((1, number))))),
                     (5, message((1, number), (2, n + 2)))]
        self.assertGreater(len(message(*samples)), 1 << 20)
        self.write("run", message((1, message((1, 1))), *samples, *rest))
        self.assertEqual(self.selves("run"), {"a": 10000, "b": 20000, "c": 30000})

    def test_frames_to_drop(self):
        stack = ["mmap", "pool_get(int)", "pool_kept", "load", "pool_start"]
        self.write("run", make(SPACE, stack, 9, drop="pool_[a-z]*", keep=".*kept"))
        self.assertEqual(self.selves("run"), {"pool_kept": 9, "load": 0, "pool_start": 0})

    def test_addresses_are_named_only_from_the_recorded_binary(self):
        self.write("a.c",
                   "int wanted (void) { return 0; }\nint main (void) { return wanted (); }\n")
        program = self.directory / "a"
        subprocess.run(["gcc", "-no-pie", "a.c", "-o", program], cwd=self.directory, check=True)
        symbols = subprocess.check_output(["nm", program], text=True).split()
        address = int(symbols[symbols.index("wanted") - 2], 16)
        self.write("here", make(SPACE, [address], 9, str(program)))
        self.write("there", make(SPACE, [address], 9, "/srv/nowhere/a"))
        self.assertEqual(self.selves("here"), {"wanted": 9})
        self.assertEqual(self.selves("--binaries", str(self.directory), "there"), {"wanted": 9})
        self.assertIn("/srv/nowhere/a", str(self.ask("info", "there")["warnings"]))
        os.utime(self.directory / "here", (1000, 1000))
        self.assertNotIn("wanted", self.selves("here"))

    def test_relatives_are_refused_by_name(self):
        for content, name in [(bytes(8) + b"\3" + bytes(31), "gperftools"),
                              ("heap profile: 1: 8 [1: 8] @ heapprofile\n", "pprof -proto"),
                              ('{"meta":{"preprocessedProfileVersion":49}}', "samply"),
                              ("*version\n3\nclock=dual\n", "Android"),
                              (b"SIMPLEPERF\1\0", "simpleperf")]:
            self.assertIn(name, self.refusal("info", self.write("run", content)))
