"""What `meson install` gives a desktop: file types, and opening a profile from a file manager."""
import gzip
import os
import re
import subprocess

from desktop import APP_ID, EXAMPLE, SOURCE_ROOT, Desktop
from installed import InstalledTest

METHOD = "< SystemAppCL, Lshop/Till;, sum, (I)I >"


def seed(name):
    return (SOURCE_ROOT / "tests/robustness/seeds" / name).read_bytes()


# A sample's name gives its type only where the content cannot.
SAMPLES = {
    "application/x-callgrind": ("run.out", EXAMPLE[0].read_bytes()),
    "application/x-kuroko-trace": (
        "run.trace", b"stdin (root)@(nil) 1 till.krk <module>@0x55d0 2 0.000120500\n"),
    "application/x-symbian-trace": ("run.dat", bytes.fromhex(
        "0770726f66696c658201020000f8808105656b65726e044e756c6c8083719e48818903617070044d"
        "61696e20ff80828149818902496f8081b4ad488184fc20ff705f7f7ffe808080808080")),
    "application/x-jikes-edge-counts": (
        "run.ec", f"M 2 {METHOD}\n\t6\tforwbranch < 3, 1 > 75.0% taken\n".encode()),
    "application/x-jikes-call-graph": (
        "run.dc", f"CallSite {METHOD} 40 7 {METHOD} 40 weight: 5.0\n".encode()),
    "application/x-perf-script": (
        "run-script", b"till  4021 812.250417:     250000 cpu-clock:pppH: \n"
                      b"\t    1139 sum+0x10 (/opt/till)\n\t    11a0 main+0x2c (/opt/till)\n\n"),
    "application/x-folded-stacks": ("run.folded", b"main;sum 42\nmain 3\n"),
    "application/x-pprof": ("cpu.pb.gz", gzip.compress(seed("pprof/labels.pb"))),
    "application/x-v8-cpuprofile": (
        "run-v8", b'{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2]},'
                  b'{"id":2,"callFrame":{"functionName":"sum"}}],"startTime":0,"endTime":30,'
                  b'"samples":[2,2],"timeDeltas":[10,10]}'),
    "application/x-python-pstats": ("run.prof", seed("pstats/new.prof")),
    "application/x-java-flight-recording": ("run-java", seed("jfr/shop.jfr")),
    "application/x-speedscope": (
        "run-spy", b'{"$schema": "https://www.speedscope.app/file-format-schema.json", '
                   + seed("speedscope/both.json")[1:]),
    "application/x-trace-events": ("run-spans", seed("trace/spans.json")),
    "application/x-gcov-json": ("run.gcov.json.gz", gzip.compress(seed("gcov/a.gcov.json"))),
    "application/x-heaptrack": (
        "till.heaptrack.gz", gzip.compress(seed("heaptrack/till.heaptrack"))),
    "application/x-valgrind-dhat": ("run-dhat", seed("dhat/heap.json")),
    "application/x-valgrind-massif": ("run-massif", seed("massif/till.massif")),
    "application/x-v8-heapprofile": ("Heap.1.heapprofile", seed("heapprofile/till.heapprofile")),
    "application/x-lcov": ("run.info", seed("lcov/a.info")),
}


class Installed(InstalledTest):
    def write(self, name, contents):
        (self.root / name).write_bytes(contents)
        return self.root / name

    def type_of(self, name, contents):
        info = subprocess.check_output(
            ["gio", "info", "--attributes=standard::content-type", self.write(name, contents)],
            env={**os.environ, **self.env}, text=True)
        return info.split()[-1]

    def test_files(self):
        for path in ["bin/heatline", "bin/heatline-cli", f"share/metainfo/{APP_ID}.metainfo.xml",
                     f"share/icons/hicolor/scalable/apps/{APP_ID}.svg",
                     f"share/icons/hicolor/symbolic/apps/{APP_ID}-symbolic.svg",
                     "share/man/man1/heatline.1", "share/man/man1/heatline-cli.1",
                     "share/bash-completion/completions/heatline",
                     "share/bash-completion/completions/heatline-cli"]:
            self.assertTrue((self.prefix / path).is_file(), path)

    def test_types_by_content(self):
        for expected, sample in SAMPLES.items():
            self.assertEqual(self.type_of(*sample), expected)
        self.assertEqual(self.type_of("recording", b"PERFILE2h\0\0\0"), "application/x-perf-data")
        self.assertEqual(self.type_of("bare", b"events: Ticks\nfl=a.c\nfn=f\n1 2\n"),
                         "application/x-callgrind")
        self.assertEqual(self.type_of("old.prof", seed("pstats/old.prof")),
                         "application/x-python-pstats")
        self.assertEqual(self.type_of("bare.info", b"SF:a.c\nDA:2,5\nend_of_record\n"),
                         "application/x-lcov")

    def test_types_by_name(self):
        for name, expected in [("callgrind.out.7", "application/x-callgrind"),
                               ("callgrind.out.4711-02", "application/x-callgrind"),
                               ("cachegrind.out.88", "application/x-callgrind"),
                               ("kuroko.callgrind.tmp", "application/x-kuroko-trace"),
                               ("PROFILER.DAT", "application/x-symbian-trace"),
                               ("PIProfiler_1.dat", "application/x-symbian-trace"),
                               ("EdgeCounters", "application/x-jikes-edge-counts"),
                               ("aosadvice.dc", "application/x-jikes-call-graph"),
                               ("perf.data", "application/x-perf-data"),
                               ("out.perf", "application/x-perf-script"),
                               ("cpu.prof", "application/x-pprof"),
                               ("till.heap.pb.gz", "application/x-pprof"),
                               ("pprof.till.samples.cpu.001.pb.gz", "application/x-pprof"),
                               ("CPU.20260102.1.0.001.cpuprofile", "application/x-v8-cpuprofile"),
                               ("till.pstats", "application/x-python-pstats"),
                               ("till.jfr", "application/x-java-flight-recording"),
                               ("till.speedscope.json", "application/x-speedscope"),
                               ("till.pt.trace.json", "application/x-trace-events"),
                               ("till.gcov.json", "application/x-gcov-json"),
                               ("till.heaptrack.zst", "application/x-heaptrack"),
                               ("dhat.out.4711", "application/x-valgrind-dhat"),
                               ("dhat-heap.json", "application/x-valgrind-dhat"),
                               ("massif.out.4711", "application/x-valgrind-massif"),
                               ("lcov.info", "application/x-lcov")]:
            self.assertEqual(self.type_of(name, b"\1\2\3"), expected, name)

    def test_other_files_are_not_claimed(self):
        for name in ["a.out", "notes", "app.trace", "table.dat", "query.ec", "sums.dc",
                     "make.info", "ghc.prof"]:
            for text in [b"events: a party\nM 2 eggs\n", b"[ 12.250417] usb 1-1: new device\n"]:
                self.assertEqual(self.type_of(name, text), "text/plain", name)
            self.assertEqual(self.type_of(name, b"\7pro\0\1\2"), "application/octet-stream", name)

    def test_generic_types_are_not_claimed(self):
        for name, contents, expected in [
                ("package.json", b'{"nodes": []}', "application/json"),
                ("stacktrace.json", b"[]", "application/json"),
                ("model.pb.gz", gzip.compress(b"\n\0"), "application/gzip"),
                ("data.json.gz", gzip.compress(b"{}"), "application/gzip"),
                ("states.info", b"TN: Tennessee\nTX: Texas\n", "text/plain")]:
            self.assertEqual(self.type_of(name, contents), expected, name)

    def open(self, desktop, path):
        desktop.start("gio", "open", path)
        return desktop.window(re.escape(path.name))

    def test_gio_opens_every_format_in_one_instance(self):
        with Desktop(env=self.env) as desktop:
            processes = set()
            for sample in SAMPLES.values():
                window = self.open(desktop, self.write(*sample))
                self.assertTrue(window.is_enabled("win.export"), sample[0])
                processes.add(desktop.run("xdotool", "getwindowpid", window.id))
            self.assertEqual([os.readlink(f"/proc/{pid}/exe") for pid in processes],
                             [str(self.prefix.resolve() / "bin/heatline")])
            window.quit()

    def test_gio_opens_a_perf_recording(self):
        path = self.root / "busy loop"
        record = subprocess.run(["perf", "record", "-N", "-e", "cpu-clock", "-o", path, "sh", "-c",
                                 "i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done"],
                                capture_output=True)
        if record.returncode != 0:
            self.skipTest("perf may not record here")
        with Desktop(env=self.env) as desktop:
            window = self.open(desktop, path)
            self.assertTrue(window.is_enabled("win.export"))
            window.quit()
