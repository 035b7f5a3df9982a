"""One cause is one finding, and none is without evidence."""
import json

from cli_test import CliTest
from binary_formats import message, varint

CACHES = "events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw\nfl=a.c\nfn=walk\n"


def make_waits(*samples):
    """Go's block profile. A sample is nanoseconds, then (function, file, line) from the top."""
    strings = ["", "contentions", "count", "delay", "nanoseconds"]
    fields = [(1, message((1, 1), (2, 2))), (1, message((1, 3), (2, 4)))]
    for delay, *frames in samples:
        locations = b""
        for name, file, line in frames:
            index = len(strings)
            strings += [name, file]
            fields += [(5, message((1, index), (2, index), (4, index + 1))),
                       (4, message((1, index), (4, message((1, index), (2, line)))))]
            locations += varint(index)
        fields.append((2, message((1, locations), (2, varint(1) + varint(delay)))))
    return message(*fields, *((6, text.encode()) for text in strings))


class Causes(CliTest):
    def findings(self, contents, *options):
        return self.ask("findings", *options, self.write("profile", contents))["findings"]

    def kept(self, contents):
        return [row for row in self.findings(contents) if not row["absorbed_by"]]

    def test_a_line_stands_for_its_function_and_its_call(self):
        profile = ("events: Ir\nfl=a.c\nfn=main\n39 150\n40 150\ncfn=carry\ncalls=35 20\n42 700\n"
                   "fn=carry\n21 200\n22 500\n")
        line, *others = self.findings(profile)
        self.assertEqual((line["kind"], line["line"], line["chain"], line["gain"],
                          line["absorbed_by"]),
                         ("hot-line", 22, ["main", "carry"], 0.5, None))
        self.assertEqual({(row["kind"], row["absorbed_by"]) for row in others},
                         {("hot-function", "hot-line"), ("hot-call", "hot-line")})
        text = self.run_cli("findings", "profile")
        self.assertIn("main › carry (35×)", text)
        self.assertIn(line["advice"], text)
        self.assertNotIn("Hot function", text)

    def test_a_function_stands_for_a_minor_line(self):
        function, = self.kept("events: Ir\nfl=a.c\nfn=f\n1 30\n2 25\n3 25\n4 20\n")
        self.assertEqual(function["kind"], "hot-function")
        self.assertIn("a.c:1, takes 30", function["message"])

    def test_a_library_leads_to_the_line_that_calls_it(self):
        call, = self.kept("events: Ir\nob=/app\nfl=a.c\nfn=main\n1 2\n2 2\ncob=/usr/lib/libc.so.6\n"
                          "cfn=malloc\ncalls=9 1\n7 96\nob=/usr/lib/libc.so.6\nfl=malloc.c\n"
                          "fn=malloc\n1 6\ncfn=_int_malloc\ncalls=9 1\n1 90\n"
                          "fn=_int_malloc\n5 90\n")
        self.assertEqual((call["line"], call["callee"]), (7, "malloc"))
        self.assertIn("Allocate less", call["advice"])

    def test_advice_goes_by_what_the_library_does(self):
        for callee, words in [("<std::sys::sync::mutex::futex::Mutex>::lock_contended", "lock"),
                              ("void std::__introsort_loop<int*>(int*) [clone .isra.0]", "Sort"),
                              ("java/util/ArrayList.contains", "hash table")]:
            self.assertIn(words, self.kept(f"main;{callee} 500\n")[0]["advice"], callee)

    def test_the_whole_program_is_no_hot_call(self):
        pages = "".join(f"cfn=f{i}\ncalls=35 1\n5 50\n" for i in range(20))
        leaves = "".join(f"fn=f{i}\n{10 + i} 50\n" for i in range(20))
        self.assertEqual(self.findings("events: Ir\nfl=a.c\nfn=main\n1 9\ncfn=page\ncalls=35 4\n"
                                       f"2 1004\nfn=page\n4 4\n{pages}{leaves}"), [])

    def test_a_chain_ends_where_the_ways_part(self):
        hot = self.kept("main;a;mid;leaf 400\nmain;b;mid;leaf 300\nmain;c;mid;leaf 300\n")[0]
        self.assertEqual(hot["chain"], ["mid", "leaf"])

    def test_a_chain_leaves_a_library_by_many_ways(self):
        stacks = "".join(f"main (a.cc:3);std::a;std::{way};std::z 300\n" for way in "bcd")
        hot, = [row for row in self.findings(stacks) if row["kind"] == "hot-function"]
        self.assertEqual((hot["chain"], hot["absorbed_by"]),
                         (["main", "std::a", "std::z"], "hot-call"))

    def test_few_samples_are_said_first(self):
        self.assertEqual([row["kind"] for row in self.findings("main;f 1\n")], ["few-samples"])
        first, second, *_ = self.findings("main;f 60\nmain;g 12\n")
        self.assertEqual((first["kind"], first["count"], second["function"]),
                         ("few-samples", 72, "f"))
        self.assertNotIn("few-samples", [row["kind"] for row in self.findings("main;f 600\n")])

    def test_samples_behind_sampled_time_are_counted(self):
        nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
                 {"id": 2, "callFrame": {"functionName": "f"}}]
        few = self.findings(json.dumps({"nodes": nodes, "startTime": 0, "endTime": 9000,
                                        "samples": [2] * 8, "timeDeltas": [1000] * 8}))[0]
        self.assertEqual((few["kind"], few["count"]), ("few-samples", 8))

    def test_an_imbalance_must_be_beyond_chance(self):
        for counts, expected in [((36, 18, 18), 0), ((60, 35, 35), 0), ((600, 350, 350), 1)]:
            text = "".join(f"app 1/{tid} {1 + i / 1000:.6f}: 1000000 cpu-clock: 1 f (/app)\n"
                           for tid, count in enumerate(counts, 1) for i in range(count))
            kinds = [row["kind"] for row in self.findings(text)]
            self.assertEqual(kinds.count("thread-imbalance"), expected, counts)

    def test_cache_misses(self):
        misses, = self.kept(CACHES + "3 9000 4000 0 0 2000\n4 100\n")
        self.assertEqual((misses["kind"], misses["line"], misses["count"]),
                         ("cache-misses", 3, 2000))
        self.assertAlmostEqual(misses["gain"], 20000 / 29100)
        self.assertIn("50.0\u00a0% of 4,000 accesses", misses["message"])

    def test_rare_or_cheap_misses_are_no_finding(self):
        for lines in ["3 90000 40000 0 0 3000\n4 100\n", "3 9000 4000 0 0 2000\n4 9000000\n"]:
            self.assertNotIn("cache-misses", [row["kind"] for row in self.findings(CACHES + lines)])

    def test_go_names_the_line_that_waits(self):
        main = ("main.main", "/app/main.go", 9)
        join = (10 ** 10, ("sync.(*WaitGroup).Wait", "/usr/lib/go/src/sync/waitgroup.go", 1), main)
        for method, words in [("Lock", "for the lock at"), ("Unlock", "released at")]:
            wait = (10 ** 9 * 3, (f"sync.(*Mutex).{method}", "/usr/lib/go/src/sync/mutex.go", 1),
                    ("main.add", "/app/main.go", 21), main)
            lock, = self.kept(make_waits(join, wait))
            self.assertEqual((lock["kind"], lock["line"], lock["meanwhile"]),
                             ("lock-contention", 21, None))
            self.assertIn(words, lock["message"])


class InlinedCopies(CliTest):
    def test_a_functions_part_of_a_line_is_told_from_the_whole(self):
        self.write("run", "events: Ir\nfl=a.c\nfn=decode\n5 200\n6 150\n7 150\n8 150\n9 150\n"
                          "fn=encode\n5 50\n20 150\n")
        self.assertRegex(str([row["message"] for row in self.ask("findings", "run")["findings"]]),
                         r"a\.c:5, takes 20\.0\S+ here, and 25\.0\S+ with its copies")
