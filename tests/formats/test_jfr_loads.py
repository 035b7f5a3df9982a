"""Samples share the CPU time that a JFR recording measured for their threads."""
from binary_formats import JFR_IDS, make_jfr
from cli_test import CliTest

LOAD, TICK = "jdk.ThreadCPULoad", "jdk.JavaThreadStatistics"
FEE, PACK = 1, 2


def samples(trace, *times, thread=1):
    return [("jdk.ExecutionSample", [time, thread, trace]) for time in times]


def loads(share, *times, thread=1):
    """SHARE is of one of the four processors."""
    return [(LOAD, [time, thread, share / 8, share / 8]) for time in times]


def periods(sample, load, tick):
    return [("jdk.ActiveSetting", [0, JFR_IDS[kind], "period", period])
            for kind, period in [("jdk.ExecutionSample", sample), (LOAD, load), (TICK, tick)]]


class LoadsTest(CliTest):
    def read_times(self, data):
        self.write("run.jfr", data)
        return {row["name"].removeprefix("shop.Till$Row.").split("(")[0]: round(row["self"] / 1e6)
                for row in self.ask("functions", "run.jfr")["functions"] if row["self"]}


class FrequentLoads(LoadsTest):
    def read(self, *events, processors=(("jdk.CPUInformation", [0, 4]),), ticks="50 ms"):
        return self.read_times(make_jfr(*periods("2 ms", "50 ms", ticks), *processors, *events,
                                        *((TICK, [time]) for time in range(50, 2001, 50))))

    def test_short_threads_share_their_time(self):
        self.assertEqual(self.read(("jdk.ThreadStart", [100, 1, 1]), *loads(0.6, 150),
                                   *samples(FEE, *range(101, 111)),
                                   ("jdk.ThreadStart", [100, 2, 1]), *loads(0.8, 150, thread=2)),
                         {"fee": 70})

    def test_each_stretch_has_its_own_rate_of_samples(self):
        self.assertEqual(self.read(*samples(FEE, *range(51, 150, 10)), *loads(1, 100, 150),
                                   *samples(PACK, *range(151, 250, 4)), *loads(0.5, 200, 250)),
                         {"fee": 100, "pack": 50})

    def test_a_load_after_a_sleep_is_of_one_tick(self):
        self.assertEqual(self.read(("jdk.NativeMethodSample", [300, 1, PACK]),
                                   *samples(FEE, 960, 1010),
                                   *loads(1, 1000, 1050)), {"fee": 100})

    def test_a_thread_counts_from_its_start_to_its_end(self):
        self.assertEqual(self.read(("jdk.ThreadStart", [90, 2, 1]), ("jdk.ThreadEnd", [160, 2]),
                                   *samples(FEE, 95, 120, thread=2),
                                   *loads(1, 100, 150, 160, thread=2)), {"fee": 70})

    def test_a_long_time_without_samples_is_unknown(self):
        self.assertEqual(self.read(*samples(FEE, 60), *loads(1, *range(100, 401, 50))),
                         {"fee": 50, "[unknown]": 300})
        self.assertIn("[unknown]", str(self.ask("info", "run.jfr")["warnings"]))

    def test_a_thread_that_waits_for_a_core_keeps_its_time(self):
        self.assertEqual(self.read(*samples(FEE, 1010), *loads(0.2, *range(100, 1401, 100))),
                         {"fee": 140})

    def test_a_worker_without_any_sample_is_unknown(self):
        self.assertEqual(self.read(*samples(FEE, 60), *loads(1, 100),
                                   ("jdk.ThreadStart", [50, 2, 1]),
                                   *loads(0.8, 100, 150, thread=2)), {"fee": 50, "[unknown]": 80})

    def test_samples_that_no_load_covers_get_the_mean(self):
        self.assertEqual(self.read(*samples(PACK, 10, thread=2), *samples(FEE, *range(51, 150, 10)),
                                   *loads(1, 100, 150)), {"pack": 10, "fee": 100})

    def test_a_thread_that_is_never_sampled_is_left_out(self):
        self.assertEqual(self.read(*samples(FEE, 60), *loads(1, 100, 150),
                                   *loads(1, *range(100, 901, 50), thread=2)), {"fee": 100})

    def test_the_thread_that_takes_over_from_main_has_no_load(self):
        self.assertEqual(self.read(*samples(FEE, 60, thread=9),
                                   *loads(1, *range(100, 901, 50), thread=9)), {"fee": 2})

    def test_loads_count_only_if_their_processors_and_ticks_are_known(self):
        events = *samples(FEE, 60, 110), *loads(1, 100, 150)
        host, container = ("jdk.CPUInformation", [0, 64]), ("jdk.ContainerConfiguration", [0, 4])
        self.assertEqual(self.read(*events, processors=[container, host]), {"fee": 100})
        flags = [("jdk.IntFlag", [0, name, value])
                 for name, value in (("ActiveProcessorCount", 4), ("hashCode", 5))]
        self.assertEqual(self.read(*events, processors=[host, *flags, host]), {"fee": 100})
        self.assertEqual(self.read(*events, processors=[host]), {"fee": 4})
        self.assertEqual(self.read(*events, processors=[]), {"fee": 4})
        self.assertEqual(self.read(*events, ticks="1 s"), {"fee": 4})


class RareLoads(LoadsTest):
    """Those of the JDK's own settings."""
    FOUR = ("jdk.CPUInformation", [0, 4]), ("jdk.GCConfiguration", [0, 4])

    def chunk(self, *events, ticks=(10000, 20000), processors=FOUR, **header):
        return make_jfr(*periods("20 ms", "10 s", "1000 ms"), *processors, *events,
                        *loads(0.001, *ticks, thread=3), **header)

    def read(self, *events, **options):
        return self.read_times(self.chunk(*events, **options))

    def test_a_thread_counts_from_its_start_to_its_end(self):
        self.assertEqual(self.read(("jdk.ThreadStart", [6000, 1, 2]), ("jdk.ThreadEnd", [23000, 1]),
                                   *samples(FEE, *range(6001, 20000, 100)), *loads(1, 10000, 20000),
                                   *samples(PACK, *range(20001, 23000, 100)), *loads(0.5, 23000)),
                         {"fee": 14000, "pack": 1500})

    def test_a_load_after_a_sleep_is_of_one_period(self):
        self.assertEqual(self.read(("jdk.ThreadStart", [1, 1, 2]), *loads(0.2, 20000),
                                   *samples(FEE, *range(15000, 17000, 100))), {"fee": 2000})

    def test_the_start_of_the_jvm_is_not_charged(self):
        for busy, n_samples, time in (1, 30, 9000), (0.5, 30, 4000), (0.1, 1, 20), (0.01, 30, 100):
            self.assertEqual(self.read(*samples(FEE, *range(2000, 2000 + 100 * n_samples, 100)),
                                       *loads(busy, 10000), age=1000), {"fee": time})

    def test_samples_after_the_last_load_go_by_their_thread_and_fit_their_time(self):
        before = ("jdk.ThreadStart", [0, 1, 2]), *samples(FEE, *range(1, 10000, 200))
        for step, time in (400, 1000), (100, 520):
            late = samples(PACK, *range(10000 + step, 10001 + 5 * step, step))
            self.assertEqual(self.read(*before, *loads(1, 10000), *late, ticks=[10000]),
                             {"fee": 10000, "pack": time})

    def test_a_thread_without_a_load_keeps_its_periods(self):
        self.assertEqual(self.read(("jdk.ThreadStart", [0, 1, 2]), *loads(1, 10000),
                                   *samples(FEE, *range(1, 10000, 500)),
                                   *samples(PACK, 300, thread=2)), {"fee": 10000, "pack": 20})

    def test_loads_count_only_if_the_processors_are_certain(self):
        events = ("jdk.ThreadStart", [0, 1, 2]), *samples(FEE, 100, 900), *loads(0.1, 10000)
        host = "jdk.CPUInformation", [0, 16]
        for evidence, time in ([], 40), ([("jdk.GCConfiguration", [0, 4])], 40), \
                ([("jdk.GCConfiguration", [0, 13])], 4000), \
                ([("jdk.ContainerConfiguration", [0, 4])], 1000):
            self.assertEqual(self.read(*events, processors=[host, *evidence]), {"fee": time})

    def test_virtual_threads_share_the_time_of_their_carriers(self):
        events = (*samples(FEE, *range(1, 10000, 1000), thread=5), *loads(0.2, 10000, thread=4),
                  *samples(PACK, *range(10001, 25000, 1000), thread=6),
                  *loads(0.1, 20000, thread=4))
        self.assertEqual(self.read(("jdk.ThreadStart", [0, 4, 1]), *events),
                         {"fee": 1500, "pack": 2250})
        self.assertEqual(self.read(*events), {"fee": 1000, "pack": 1500})
        self.assertEqual({thread["name"] for thread in self.ask("info", "run.jfr")["threads"]
                          if thread["total"]}, {"VirtualThread (15)", "VirtualThread (16)"})

    def test_virtual_threads_get_no_more_than_the_processors_had(self):
        for step, time in (9000, 8000), (900, 32000):
            self.assertEqual(self.read(("jdk.ThreadStart", [0, 4, 1]), *loads(0.5, 10000, thread=4),
                                       *samples(FEE, *range(1000, 10000, step), thread=5),
                                       *samples(PACK, *range(10020, 18001, 20), thread=6),
                                       ticks=[10000]), {"fee": 5000, "pack": time})

    def test_a_load_reaches_into_the_chunk_before(self):
        first = self.chunk(("jdk.ThreadStart", [0, 1, 2]), *samples(FEE, *range(1, 6000, 100)),
                           ticks=[], duration=6000)
        second = self.chunk(*samples(PACK, *range(6001, 10000, 100)), *loads(1, 10000),
                            ticks=[10000], start=6000, age=6000)
        self.assertEqual(self.read_times(first + second), {"fee": 6000, "pack": 4000})

    def test_no_load_reaches_into_another_recording(self):
        first, second = (self.chunk(*samples(trace, *range(1, 10000, 100)), *loads(1, 10000),
                                    ticks=[10000], start=start, duration=10000)
                         for trace, start in ((FEE, 0), (PACK, 60000)))
        self.assertEqual(self.read_times(first + second), {"fee": 10000, "pack": 10000})
