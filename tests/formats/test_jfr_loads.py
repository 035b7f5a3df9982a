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


class JfrLoads(CliTest):
    def read(self, *events, processors=(("jdk.CPUInformation", [0, 4]),), ticks="50 ms"):
        settings = [("jdk.ActiveSetting", [0, JFR_IDS[kind], "period", period]) for kind, period
                    in [("jdk.ExecutionSample", "2 ms"), (LOAD, "50 ms"), (TICK, ticks)]]
        self.write("run.jfr", make_jfr(*settings, *processors, *events,
                                       *((TICK, [time]) for time in range(50, 2001, 50))))
        return {row["name"].removeprefix("shop.Till$Row.").split("(")[0]: round(row["self"] / 1e6)
                for row in self.ask("functions", "run.jfr")["functions"] if row["self"]}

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
        self.assertEqual(self.read(*samples(PACK, 10), *samples(FEE, *range(51, 150, 10)),
                                   *loads(1, 50, 100, 150)), {"pack": 10, "fee": 100})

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
