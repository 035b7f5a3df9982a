"""The listing and the activity table of spans, whose lengths are no numbers of samples."""
import json

from cli_test import CliTest


class SpansTest(CliTest):
    def setUp(self):
        super().setUp()
        spans = [("serve", 0, 3_000_000), ("parse", 500_000, 2_000_000)]
        self.trace = self.write("trace.json", json.dumps(
            [{"ph": "X", "name": name, "ts": start, "dur": length, "pid": 1, "tid": 2}
             for name, start, length in spans]))

    def listed(self, *options):
        rows = self.ask("heat", "--listing", "--limit=9", *options, self.trace)["samples"]
        return [(row["function"], row["time_ns"] // 1_000_000) for row in rows]

    def test_each_stretch_is_listed_once(self):
        self.assertEqual(self.listed(), [("serve", 0), ("parse", 500), ("serve", 2500)])

    def test_a_range_lists_the_stretch_that_it_starts_in(self):
        self.assertEqual(self.listed("--from=700"), [("parse", 700), ("serve", 2500)])

    def test_activity_has_rows_of_100_ms(self):
        rows = self.ask("heat", "--activity", "--limit=99", self.trace)["rows"]
        self.assertEqual([(row["ms"], row["total"]) for row in rows],
                         [(100 * i, 100_000_000) for i in range(30)])
