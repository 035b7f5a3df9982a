"""Recording from an installed copy's window."""
import json
import re
import subprocess
from pathlib import Path

from desktop import NO_LEAK_CHECK, Desktop
from installed import InstalledTest

SOURCE = (Path(__file__).parent / "visits.cpp").read_text()
FIXED = ("// Now with a set.\n" + SOURCE
         .replace("std::find(seen.begin(), seen.end(), page)", "seen.find(page)")
         .replace("push_back", "insert").replace("std::vector<", "std::unordered_set<")
         .replace("noinline))", "always_inline)) inline"))
WAITS = r"""
#include <unistd.h>
__attribute__((noinline)) void wait_for(const char *path) { while (access(path, F_OK)) usleep(9); }
__attribute__((noinline)) void first(void) { wait_for("second"); usleep(1); }
__attribute__((noinline)) void second(void) { wait_for("third"); usleep(1); }
int main(void) { first(); creat("ready", 0600); second(); creat("ran", 0600); wait_for("never"); }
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

    def functions(self, name):
        found = subprocess.check_output([self.prefix / "bin/heatline-cli", "functions", "--json",
                                         self.recordings / name])
        return {row["name"] for row in json.loads(found)["functions"] if row["self"] > 0}

    def test_look_zero_and_stop(self):
        program = self.build("waits.c", WAITS)
        self.desktop.launch(program)
        window = self.desktop.window("^Heatline")
        self.desktop.window("Record a Program")
        # The desktop does not come to rest while the program runs.
        self.desktop.settle = lambda: None
        self.desktop.run("xdotool", "key", "Return")
        run = self.desktop.window("Recording of waits")

        def press(key, done):
            self.desktop.wait_for(lambda: run.key(key) or done())

        press("alt+l", lambda: "so-far" in window.title())
        self.assertIn("main", self.functions("waits-1.callgrind.so-far"))

        self.desktop.write("work/second", "")
        self.desktop.wait_for((program.parent / "ready").exists)
        press("alt+z", lambda: not any(path.stat().st_size
                                       for path in self.recordings.glob(".heatline-*/*")))
        # On a busy machine it might otherwise be stopped before it has run again.
        self.desktop.write("work/third", "")
        self.desktop.wait_for((program.parent / "ran").exists)
        press("alt+s", (self.recordings / "waits-1.callgrind").exists)
        del self.desktop.settle
        window.wait_for_title("waits-1.callgrind$")
        functions = self.functions("waits-1.callgrind")
        self.assertIn("wait_for", functions)
        self.assertNotIn("first", functions)
        self.assertEqual(sorted(path.name for path in self.recordings.iterdir()),
                         ["waits-1.callgrind", "waits-1.callgrind.files"])
