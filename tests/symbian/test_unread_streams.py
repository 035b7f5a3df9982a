"""Samples in a PIProfiler file that are not read are reported."""
from pathlib import Path

from cli_test import CliTest

SEED = Path(__file__).resolve().parents[1] / "robustness/seeds/symbian/v201.gpp"
SAMPLES = SEED.read_bytes()[:397]  # its whole records


def chunk(stream, payload):
    return len(payload).to_bytes(3, "little") + bytes([stream]) + payload


class UnreadStreams(CliTest):
    def warnings(self, other):
        return self.ask("info", self.write("run.dat", chunk(1, SAMPLES) + other))["warnings"]

    def test_the_samples_of_an_unknown_cpu(self):
        [warning] = self.warnings(chunk(81, SAMPLES[:20]) + chunk(81, SAMPLES[20:]))
        self.assertRegex(warning["message"], "2 records of the kind .GPP.")

    def test_other_samplers_hold_no_cost(self):
        self.assertEqual(self.warnings(chunk(4, b"\x10Bappea_V1.56_MEM")), [])
