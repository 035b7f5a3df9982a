"""What each kind of JFR event stands for."""
from binary_formats import JFR_IDS, make_jfr
from cli_test import CliTest

MS = 1000000
JAVA, NATIVE = "jdk.ExecutionSample", "jdk.NativeMethodSample"
ALLOCATION = "jdk.ObjectAllocationSample"


def period(kind, value):
    return "jdk.ActiveSetting", [0, JFR_IDS[kind], "period", value]


class JfrEvents(CliTest):
    def read(self, recording, *options):
        answer = self.ask("functions", *options, self.write("run.jfr", recording))
        return answer["event"], {row["name"].removeprefix("shop.Till$Row.").split("(")[0]:
                                 row["self"] for row in answer["functions"]}

    def test_native_code_counts_by_its_own_period_unless_it_blocks(self):
        recording = make_jfr((JAVA, [1, 1, 1]), (NATIVE, [2, 1, 2]), (NATIVE, [3, 2, 3]),
                             period(JAVA, "10 ms"), period(NATIVE, "30 ms"))
        self.assertEqual(self.read(recording),
                         ("cpu", {"fee": 10 * MS, "pack": 30 * MS, "main": 0}))
        self.assertEqual(self.read(recording, "--event=samples")[1], {"fee": 1, "main": 0})

    def test_threads_in_native_code_take_turns(self):
        def packing(*threads):
            samples = [(NATIVE, [20 * i, thread, 1 + thread]) for i, thread in enumerate(threads)]
            return self.read(make_jfr(period(NATIVE, "20 ms"), *samples))[1]["pack"]

        self.assertEqual(packing(2, 1, 2, 1, 2, 1), (20 + 40 + 40) * MS)
        self.assertEqual(packing(2, 2, 1, 2, 2, 2, 1, 2), 2 * 20 * MS)

    def test_native_samples_may_begin_in_a_later_chunk(self):
        recording = make_jfr((JAVA, [1, 1, 1])) + make_jfr((NATIVE, [2, 1, 2]))
        self.assertEqual(self.read(recording),
                         ("cpu", {"fee": 20 * MS, "pack": 20 * MS, "main": 0}))
        self.assertEqual(self.ask("info", "run.jfr")["totals"]["samples"], 1)
        self.assertIn("how often it sampled", str(self.ask("info", "run.jfr")["warnings"]))

    def test_cpu_time_samples_replace_the_others(self):
        recording = make_jfr(period(JAVA, "10 ms"), (JAVA, [1, 1, 1]), (NATIVE, [2, 1, 2]),
                             ("jdk.CPUTimeSample", [3, 2, 1, 5]),
                             ("jdk.CPUTimeSamplesLost", [4, 3, 1]))
        self.assertEqual(self.read(recording),
                         ("cpu", {"pack": 5 * MS, "[unknown]": 15 * MS, "main": 0}))

    def test_the_state_tells_samples_of_the_wall_clock(self):
        def totals(*states):
            samples = [("com.oracle.jdk.ExecutionSample", [1, 1, 1, state]) for state in states]
            return self.ask("info", self.write("run.jfr", make_jfr(*samples)))["totals"]

        self.assertEqual(totals(2, 2), {"samples": 2})
        self.assertEqual(totals(2, 3), {"wall": 2})
        self.assertEqual(totals(2, 2, 3, 1), {"samples": 1, "wall": 3})

    def test_a_first_weight_counts_only_for_a_thread_that_started_meanwhile(self):
        first = make_jfr((ALLOCATION, [5, 1, 2, 3, 100]), (ALLOCATION, [1, 1, 1, 1, 10**9]),
                         (ALLOCATION, [7, 2, 3, 3, 5000]), ("jdk.ThreadStart", [6, 2, 1]))
        recording = first + make_jfr((ALLOCATION, [1, 1, 2, 3, 700]))
        self.assertEqual(self.read(recording),
                         ("allocated", {"fee": 100, "pack": 800, "accept0": 5000, "main": 0}))
        classes = self.read(recording, "--event=allocated_by_class")[1]
        self.assertEqual({name: size for name, size in classes.items() if size},
                         {"new java.lang.String[]": 5800, "new shop.Till$Row": 100})

    def test_native_allocations(self):
        self.assertEqual(self.read(make_jfr(("profiler.Malloc", [1, 1, 1, 64]))),
                         ("native_allocated", {"fee": 64, "main": 0}))

    def test_unknown_samples_are_told(self):
        self.write("run.jfr", make_jfr((JAVA, [1, 1, 1]), ("vendor.OwnSample", [1, 1, 1])))
        self.assertIn("vendor.OwnSample", str(self.ask("info", "run.jfr")["warnings"]))

    def test_nothing_is_no_success(self):
        self.assertIn("no samples", self.refusal("info", self.write("none.jfr", make_jfr())))
        self.assertIn("format 0.9",
                      self.refusal("info", self.write("old.jfr", b"FLR\0\0\0\0\x09" + bytes(99))))
        self.write("run.jfr", make_jfr((JAVA, [1, 1, 1])))
        self.assertEqual(self.ask("info", "none.jfr", "run.jfr")["totals"], {"samples": 1})
