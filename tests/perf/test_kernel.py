"""The kernel in perf's recordings: its names, its interrupts, its events and its absence."""
import re
from pathlib import Path

from cli_test import CliTest
from perf_file import CONTEXT_SWITCHES, CPU_CLOCK, EXCLUDE_KERNEL, PerfFile

KERNEL = 0xFFFFFFFF81000000
SYMBOLS = ("_text", "handle", "asm_sysvec_apic_timer_interrupt", "asm_exc_page_fault")
AT = {name: KERNEL + 0x100 * i for i, name in enumerate(SYMBOLS)}
DIRECTORY_FEATURE = 24
PAGE_FAULTS = 2
MS = 1000000


class Kernel(CliTest):
    def totals(self, *arguments):
        return {
            row["name"]: row["inclusive"] for row in self.ask("functions", *arguments)["functions"]
        }

    def warnings(self, recording):
        info = self.ask("info", self.write("run", recording.as_file()))
        return [row["message"] for row in info["warnings"]]

    def write_kcore_folder(self, recording):
        (self.directory / "run/kcore_dir").mkdir(parents=True)
        self.write("run/kcore_dir/kallsyms", "".join(f"{AT[name]:x} T {name}\n" for name in AT))
        recording.features[DIRECTORY_FEATURE] = recording.words(0)
        self.write("run/data", recording.as_file())

    def test_a_kcore_folder_names_the_kernel_and_an_interrupt_is_no_call(self):
        recording = PerfFile()
        recording.map_kernel(KERNEL, 0x1000, "[kernel.kallsyms]_text")
        recording.map(0x7000, 0x1000, "//anon")
        for entry in SYMBOLS[2:]:
            recording.kernel_sample([AT["handle"], AT[entry] + 8], [0x7010], MS)
        self.write_kcore_folder(recording)
        given = ("--binaries", self.write("perf-1.map", "7000 20 work\n"), "run")
        self.assertEqual(
            self.totals(*given), {"handle": 2, "work": 1, SYMBOLS[2]: 1, SYMBOLS[3]: 1}
        )
        self.assertEqual(self.ask("info", *given)["warnings"], [])

    def test_an_interrupt_is_no_call_in_text(self):
        self.write(
            "run",
            "app 1 1.0: 5 cpu-clock:\n"
            "\tffffffff81000100 handle+0x0 ([kernel.kallsyms])\n"
            "\tffffffff81000208 asm_common_interrupt+0x8 ([kernel.kallsyms])\n"
            "\t            7010 work+0x10 (/app)\n\n",
        )
        self.assertEqual(self.totals("run"), {"handle": 5, "asm_common_interrupt": 5})

    def test_the_running_kernel_stands_in_for_a_cache_without_addresses(self):
        try:
            notes = Path("/sys/kernel/notes").read_bytes()
            symbols = Path("/proc/kallsyms").read_text()
        except OSError as error:
            self.skipTest(str(error))
        build_id = re.search(rb"\x14\0\0\0\x03\0\0\0GNU\0(.{20})", notes, re.DOTALL)
        at = {
            name: int(address, 16)
            for address, name in re.findall(r"(\w+) T (_stext|vfs_read)\n", symbols)
        }
        if build_id is None or not at.get("vfs_read"):
            self.skipTest("the kernel hides its addresses")
        digits = build_id[1].hex()
        cache = f".debug/.build-id/{digits[:2]}/{digits[2:]}"
        (self.directory / cache).mkdir(parents=True)
        self.write(f"{cache}/kallsyms", "0 T _stext\n0 T hidden\n")
        recording = PerfFile()
        identity = bytes([20, 0, 0, 0]) + build_id[1]
        recording.map_file(
            at["_stext"], 1 << 28, "[kernel.kallsyms]_stext", identity, at["_stext"], 1 | 1 << 14
        )
        recording.kernel_sample([at["vfs_read"]], [], MS)
        self.write("run", recording.as_file())
        rows = self.ask("functions", "run", env={"HOME": self.directory})["functions"]
        self.assertEqual([row["name"] for row in rows], ["vfs_read"])

    def test_bpf_programs_are_named_by_the_recording(self):
        recording = PerfFile()
        for time, name in [(MS, b"bpf_prog_first"), (3 * MS, b"bpf_prog_second")]:
            recording.note(17, 0, recording.pack("QIHH", KERNEL, 64, 1, 0) + name + b"\0", 1, time)
            recording.kernel_sample([KERNEL + 8], [], time + MS)
        self.assertEqual(self.warnings(recording), [])
        self.assertEqual(self.totals("run"), {"bpf_prog_first": 1, "bpf_prog_second": 1})

    def test_time_in_a_kernel_that_was_not_sampled_is_told(self):
        for flags, period, shares in [
            (EXCLUDE_KERNEL, 100 * MS, ["90.0"]),
            (EXCLUDE_KERNEL, 990 * MS, []),
            (0, 100 * MS, []),
        ]:
            with self.subTest((flags, period)):
                recording = PerfFile(flags=flags)
                recording.switch(1, MS, "running")
                recording.sample([0x7010], 2 * MS, period)
                recording.switch(1, 1001 * MS, "blocked")
                recording.switch(1, 9000 * MS, "running")
                warnings = self.warnings(recording)
                self.assertEqual(len(warnings), len(shares))
                for warning, share in zip(warnings, shares):
                    self.assertRegex(warning, f"kernel.*{share}")

    def test_filtered_samples_are_not_lost(self):
        for misc, n_warnings in [(1 << 15, 0), (0, 1)]:
            recording = PerfFile()
            recording.sample([0x7010], MS)
            recording.note(13, misc, recording.words(95), 1, MS)
            self.assertEqual(len(self.warnings(recording)), n_warnings)

    def test_a_hardware_trace_is_told_and_no_samples_are_an_error(self):
        recording = PerfFile()
        recording.add(71, 0, recording.words(0, 0, 0, 0, 0))
        self.assertRegex(
            self.refusal("info", self.write("run", recording.as_file())), "run: .*no samples"
        )
        recording.sample([0x7010], MS)
        self.assertIn("PERF_RECORD_AUXTRACE", self.warnings(recording)[0])

    def assert_main_event(self, path, total):
        self.run_cli("convert", "-o", "converted.out", path)
        for each in (path, "converted.out"):
            self.assertEqual(self.ask("functions", each)["total"], total)

    def test_the_main_event_measures_work_also_when_converted(self):
        recording = PerfFile(events=(PAGE_FAULTS, CONTEXT_SWITCHES, CPU_CLOCK))
        for event in range(3):
            recording.sample([0x7010], MS, 10**event, event=event)
        self.assert_main_event(self.write("run", recording.as_file()), 100)

    def test_the_sum_over_cores_stays_the_main_event(self):
        events = ("cs", "sched:sched_wakeup", "cpu_core/cycles/P", "cpu_atom/cycles/P")
        text = "".join(
            f"app 1 1.0: {10**i} {event}: 7010 work+0x10 (/app)\n" for i, event in enumerate(events)
        )
        self.assert_main_event(self.write("run", text), 1100)
