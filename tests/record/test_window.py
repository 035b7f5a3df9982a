"""Recording from an installed copy's window."""
import json
import re
import shutil
import subprocess
from pathlib import Path

from desktop import NO_LEAK_CHECK, Desktop
from installed import InstalledTest

SOURCE = (Path(__file__).parent / "visits.cpp").read_text()
FIXED = ("// Now with a set.\n" + SOURCE
         .replace("std::find(seen.begin(), seen.end(), page)", "seen.find(page)")
         .replace("push_back", "insert").replace("std::vector<", "std::unordered_set<")
         .replace("noinline))", "always_inline)) inline"))
# A process and its forked worker do the same.
WAITS = r"""
#include <sys/wait.h>
#include <unistd.h>
#define STEP __attribute__((noipa)) void
STEP wait_for(const char *path) { while (access(path, F_OK)) usleep(999); }
STEP first(const char *mark) { creat(mark, 0600); wait_for("second"); usleep(1); }
STEP second(const char *mark) { creat(mark, 0600); wait_for("third"); usleep(1); }
STEP third(const char *mark) { creat(mark, 0600); wait_for("end"); usleep(1); }
int main(void) {
    int is_worker = fork() == 0;
    alarm(600); // so that a failed test leaves no process behind
    first(is_worker ? "first-worker" : "first-main");
    second(is_worker ? "second-worker" : "second-main");
    third(is_worker ? "third-worker" : "third-main");
    wait(0);
}
"""
ECHO = r"""
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    char line[99] = "";
    fgets(line, sizeof line, stdin);
    fprintf(fopen("said", "w"), "%s %s %s", argv[argc - 1], getenv("WORD") ?: "-", line);
}
"""
DEEP = r"""
#include <time.h>
__attribute__((noipa)) void spin(long end) {
    volatile char frame[45000];
    while (clock() < end) for (int i = 0; i < 999999; i++) frame[i % 45000]++;
}
int main(int argc, char **argv) { spin(CLOCKS_PER_SEC * (argc > 1 ? 600 : 0.2)); return 0; }
"""
# Stands in for vgdb, and lets the program end before it returns.
SLOW_VGDB = """#!/bin/sh
cd ~/work
[ -e end ] && exit 1
{request}
status=$?
touch second third end
cd ~/.local/share/heatline/recordings/.heatline-*/run-1
until [ "$(grep -l 'Program termination' dump.* | wc -l)" = 2 ]; do sleep 0.1; done
exit $status
"""


class Recording(InstalledTest):
    def setUp(self):
        env = {**NO_LEAK_CHECK, "XDG_DATA_DIRS": f"{self.prefix}/share:/usr/share"}
        self.desktop = self.enterContext(Desktop(size=(1300, 800), env=env))
        self.desktop.program = self.prefix / "bin/heatline"
        self.recordings = self.desktop.home / ".local/share/heatline/recordings"

    def build(self, name, text):
        source = self.desktop.write(f"work/{name}", text)
        subprocess.run(["g++" if name.endswith("pp") else "cc", "-w", "-g", "-O2", source, "-o",
                        source.with_suffix("")], check=True)
        return source.with_suffix("")

    def assert_shows(self, window, pattern):
        texts = window.export_texts()
        self.assertTrue(any(re.search(pattern, text, re.DOTALL) for text in texts), texts)

    def test_find_a_line_fix_it_and_see_the_gain(self):
        program = self.build("visits.cpp", SOURCE)
        window = self.desktop.launch()
        window.drop(program)
        dialog = self.desktop.window("Record a Program")
        dialog.type("3000")
        dialog.key("Return")
        window.wait_for_title("visits-1")
        self.assert_shows(window, r"visits.cpp:14 .* takes 9\d\.\d\s%")

        # The line moves down, and its function is inlined.
        window.activate("win.select-function", "'visit_all(int)'")
        self.build("visits.cpp", FIXED)
        window.key("ctrl+F5")
        window.wait_for_title("visits-1.* → visits-2")
        self.assert_shows(window, r"visits.cpp:15 went from .* −9\d\.\d\s%")
        window.activate("win.show-view", "'source'")
        self.assert_shows(window, r"^15 .*seen\.find.*With calls before: .*?\(9\d\.\d\s%\)")

        window.activate("win.save-recording")
        self.desktop.choose_file(self.desktop.home / "kept.out", "Save Recording")
        self.assertEqual((self.desktop.home / "kept.out").read_bytes(),
                         (self.recordings / "visits-2.callgrind").read_bytes())
        window.quit()

        older = self.desktop.launch(self.recordings / "visits-1.callgrind")
        older.activate("win.select-function", "'visit_all(int)'")
        older.activate("win.show-view", "'source'")
        self.assert_shows(older, r"std::find\(seen")

    def rows(self, name):
        found = subprocess.check_output([self.prefix / "bin/heatline-cli", "functions", "--json",
                                         self.recordings / name])
        return json.loads(found)["functions"]

    def functions(self, name):
        return {row["name"] for row in self.rows(name) if row["self"] > 0}

    def calls(self, name):
        """How often each step of WAITS was called. One that began before a zeroing has none."""
        return {row["name"]: row["called"] for row in self.rows(name)
                if row["name"] in ("first", "second", "third") and row["called"] > 0}

    def await_step(self, step):
        for process in ("main", "worker"):
            self.desktop.wait_for((self.desktop.home / f"work/{step}-{process}").exists)

    def start_waits(self):
        self.desktop.launch(self.build("waits.c", WAITS))
        window = self.desktop.window("^Heatline")
        self.desktop.window("Record a Program")
        # The desktop does not come to rest while the program runs.
        self.desktop.settle = lambda: None
        self.desktop.run("xdotool", "key", "Return")
        controls = self.desktop.window("Recording of waits")
        self.await_step("first")
        return window, controls

    def await_recording(self, window):
        window.wait_for_title("waits-1.callgrind$")
        self.assertEqual(sorted(path.name for path in self.recordings.iterdir()),
                         ["waits-1.callgrind", "waits-1.callgrind.files"])
        return self.calls("waits-1.callgrind")

    # Each key is pressed once: a button acts a moment after its key, so a repeat would act again.
    def test_look_zero_and_stop(self):
        window, controls = self.start_waits()
        controls.key("alt+l")
        window.wait_for_title("so-far")
        self.assertEqual(self.calls("waits-1.callgrind.so-far"), {"first": 2})
        self.assertIn("main", self.functions("waits-1.callgrind.so-far"))

        self.desktop.write("work/second", "")
        self.await_step("second")
        controls.key("alt+z")
        self.desktop.wait_for(lambda: not any(self.recordings.glob(".heatline-*/*/dump.*")))
        self.desktop.write("work/third", "")
        self.await_step("third")
        controls.key("alt+s")
        self.assertEqual(self.await_recording(window), {"third": 2})
        functions = self.functions("waits-1.callgrind")
        self.assertIn("wait_for", functions)
        self.assertNotIn("first", functions)

    def zero_as_it_ends(self, request):
        vgdb = self.desktop.write("bin/vgdb", SLOW_VGDB.format(request=request))
        vgdb.chmod(0o755)
        self.desktop.env["PATH"] = f"{vgdb.parent}:{self.desktop.env['PATH']}"
        window, controls = self.start_waits()
        controls.key("alt+z")
        return self.await_recording(window)

    def test_zeroing_keeps_what_ran_after_it(self):
        self.assertEqual(self.zero_as_it_ends(f'{shutil.which("vgdb")} "$@"'),
                         {"second": 1, "third": 1})

    def test_zeroing_too_late_deletes_nothing(self):
        self.assertEqual(self.zero_as_it_ends("false"), {"first": 2, "second": 2, "third": 2})

    def test_sigterm_saves_the_recording(self):
        window, _ = self.start_waits()
        pid = self.desktop.run("xdotool", "getwindowpid", str(window.id))
        self.desktop.run("kill", pid.strip())
        self.desktop.wait_for(lambda: not any(self.recordings.glob(".heatline-*")))
        self.assertEqual(self.calls("waits-1.callgrind"), {"first": 2})

    def assert_holds_no_secret(self, folder):
        self.assertEqual([path.name for path in folder.rglob("*") if path.is_file()
                          and b"sesame" in path.read_bytes()
                          and (folder != self.recordings or path.stat().st_mode & 0o077)], [])

    def test_the_plan_of_version_1_0_loads_and_its_secret_moves(self):
        program = self.build("echo.c", ECHO)
        self.recordings.mkdir(parents=True)
        older = self.recordings / "echo-1.callgrind"
        subprocess.run(["valgrind", "--tool=callgrind", "--cache-sim=yes", "-q",
                        f"--callgrind-out-file={older}", program], stdin=subprocess.DEVNULL)
        self.desktop.write(".config/glib-2.0/settings/keyfile", f"""[io/github/heatline/Heatline]
record-plan=([b'{program}', b'a b'], b'{program.parent}', [b'WORD=sesame'], \
false, true, false, false)
record-base=b'{older}'
""")
        window = self.desktop.launch()
        self.assertNotIn("sesame", self.desktop.setting("record-plan"))
        window.key("ctrl+F5")
        window.wait_for_title("echo-1.* → echo-2")
        self.assertEqual((program.parent / "said").read_text(), "a b sesame ")
        self.assertIn(" D1mr ", (self.recordings / "echo-2.callgrind").read_text())
        self.assert_holds_no_secret(self.desktop.home / ".config")
        self.assert_holds_no_secret(self.recordings)

    def record_by_command(self, word, out, data):
        subprocess.run([self.prefix / "bin/heatline-cli", "record", "-o", out, "./echo", word],
                       cwd=self.desktop.home / "work", stdin=subprocess.DEVNULL, check=True,
                       env={**self.desktop.env, "XDG_DATA_HOME": str(self.desktop.home / data)})
        (self.desktop.home / "work/said").unlink()
        return self.desktop.home / "work" / out

    def test_record_again_repeats_what_is_open_unless_it_is_anothers(self):
        said = self.build("echo.c", ECHO).parent / "said"
        own = self.record_by_command("own", "own.out", ".local/share")
        foreign = self.record_by_command("foreign", "foreign.out", "elsewhere")
        window = self.desktop.launch(own)
        window.key("ctrl+F5")
        window.wait_for_title("own.out → echo-1")
        self.assertEqual(said.read_text(), "own - ")
        window.quit()

        said.unlink()
        self.desktop.launch(foreign).key("ctrl+F5")
        self.desktop.window("Record a Program")
        self.assertFalse(said.exists())

    def test_input_among_the_arguments_and_a_build_that_fails(self):
        program = self.build("echo.c", ECHO)
        self.desktop.write("work/in put", "piped")
        window = self.desktop.launch()
        window.activate("win.record-program", f"b'{program}'")
        dialog = self.desktop.window("Record a Program")
        dialog.type("'<' <'in put'")
        dialog.key("alt+o", "alt+u")
        dialog.type("test ! -e said")
        dialog.key("Return")
        window.wait_for_title("echo-1")
        self.assertEqual((program.parent / "said").read_text(), "< - piped")

        window.key("ctrl+F5")
        self.desktop.wait_for(lambda: window.is_enabled("win.record-again"))
        self.desktop.window("Recording of echo")
        self.assertEqual(len(list(self.recordings.iterdir())), 2)

    def need_perf(self):
        if subprocess.run(["perf", "record", "-N", "-o", "/dev/null", "true"],
                          capture_output=True).returncode != 0:
            self.skipTest("perf may not record here")

    def test_the_remedy_for_cut_stacks(self):
        self.need_perf()
        program = self.build("deep.c", DEEP)
        subprocess.run([self.prefix / "bin/heatline-cli", "record", "--with", "perf", "-o", "cut",
                        "./deep"], cwd=program.parent, env=self.desktop.env, check=True)
        window = self.desktop.launch(program.parent / "cut")
        window.activate("win.record-remedy")
        window.wait_for_title("^deep-1")
        totals = {row["name"]: row["inclusive"] for row in self.rows("deep-1.perf.data")}
        self.assertGreater(totals["main"], 0.9 * totals["spin"])

    def test_attaching_from_the_list(self):
        self.need_perf()
        server = self.enterContext(subprocess.Popen([self.build("deep.c", DEEP), "for ever"]))
        self.addCleanup(server.kill)
        window = self.desktop.launch()
        window.activate("win.record")
        dialog = self.desktop.window("Record a Program")
        dialog.key("alt+t")
        chooser = self.desktop.window("Attach to a Process")
        chooser.type(f"{server.pid} deep")
        chooser.key("Return")
        self.desktop.settle()
        self.desktop.settle = lambda: None
        dialog.key("alt+r")
        controls = self.desktop.window("Recording of deep")
        self.desktop.wait_for(lambda: any(path.stat().st_size > 20000 for path in
                                          self.recordings.glob(".heatline-*/*/perf.data")))
        controls.key("alt+s")
        window.wait_for_title("^deep-1")
        self.assertIsNone(server.poll())
        self.assertIn("spin", self.functions("deep-1.perf.data"))
