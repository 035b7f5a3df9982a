"""record --with memory, on real programs."""
import shutil
import signal
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "record"))
from recording import RecordingTest  # noqa: E402

PROGRAM = """#include <stdio.h>
#include <stdlib.h>
void *volatile kept;
int main (int argc, char **argv) {
  free (kept = malloc (9000000));
  for (int i = 0; i < 5; i++) kept = malloc (%d);
  puts ("done"); fflush (stdout);
  for (int i = 0; argc > 1 && i < 99999; i++) free (kept = malloc (8));
  if (argc > 1) puts (""), fflush (stdout), pause ();
  return 0;
}
"""
NODE = """const rows = globalThis.rows = [];
function keep() { for (let i = 0; i < 2e5; i++) rows.push({ i, next: [i] }); }
keep();
"""
JAVA = """public class Main {
  static volatile Object last;
  public static void main(String[] words) {
    for (int i = 0; i < 300000; i++) last = new byte[2000];
  }
}
"""


class Memory(RecordingTest):
    def findings(self, kind):
        return [row for row in self.ask("findings", "out")["findings"] if row["kind"] == kind]

    def check_program(self, *words, form):
        self.compile(PROGRAM % 100_000)
        self.assertEqual(self.record("--with=memory", "--", *words)[0], "done\n")
        self.assertEqual(self.ask("info", "out")["format"], form)
        self.assertEqual(self.warnings(), "")
        for kind, line, cost in ("peak", 5, 9_000_000), ("leak", 6, 500_000):
            self.assertEqual([(row["line"], row["cost"]) for row in self.findings(kind)],
                             [(line, cost)])

    def test_heaptrack_and_the_line_that_fell(self):
        self.need("heaptrack")
        self.check_program("./p", form="heaptrack")
        self.compile(PROGRAM % 1000)
        self.record("--with=memory", "--", "env", "A=1", "./p", out="new")
        self.assertRegex(self.run_cli("diff", "--event=leaked", "--base", "out", "new"),
                         r"p\.c:6 .*500.kB.*5\.00.kB")

    def hide_heaptrack(self):
        self.need("valgrind")
        (self.directory / "bin").mkdir()
        script = f'#!/bin/sh\nexec {shutil.which("valgrind")} "$@"\n'
        self.write("bin/valgrind", script).chmod(0o755)
        self.env["PATH"] = str(self.directory / "bin")

    def test_dhat_where_heaptrack_is_missing(self):
        self.hide_heaptrack()
        self.check_program("./p", form="dhat")

    def test_a_stopped_program_is_kept(self):
        self.need("heaptrack")
        self.check_stop()

    def test_dhat_calls_nothing_of_a_stopped_program_leaked(self):
        self.hide_heaptrack()
        self.check_stop()

    def check_stop(self):
        self.compile(PROGRAM % 100_000)
        child = self.begin("--with=memory", "--", "./p", "forever")
        child.stdout.readline()
        child.stdout.readline()
        child.send_signal(signal.SIGTERM)
        self.finish(child, 0, 128 + signal.SIGTERM)
        self.assertEqual(self.findings("peak")[0]["cost"], 9_000_000)
        self.assertEqual(self.findings("leak"), [])
        info = self.ask("info", "out")
        self.assertNotIn("leaked", info["events"])
        self.assertIn("what leaked is not known", info["warnings"][0]["message"])

    def test_heaptracks_own_file_tells_whether_the_program_exited(self):
        self.need("heaptrack")
        packer = "zstd" if shutil.which("zstd") else "gzip"  # as heaptrack chooses
        for end, leaks in (("exit (0)", True), ("usleep (50000); exit (0)", True),
                           ("_exit (0)", False), ("abort ()", False),
                           ("usleep (3500000); abort ()", False)):
            self.compile("#include <stdlib.h>\n#include <unistd.h>\nvoid *volatile kept;\n"
                         "int main (void) { kept = malloc (1000);\n"
                         f"for (int i = 0; i < 9999; i++) free (kept = malloc (8)); {end}; }}")
            subprocess.run(f"rm -f run.*; heaptrack --raw -o run ./p; {packer} -dc run.raw.* "
                           "| /usr/lib/heaptrack/libexec/heaptrack_interpret > run",
                           shell=True, cwd=self.directory, capture_output=True, check=True)
            info = self.ask("info", "run")
            self.assertEqual(info["totals"].get("leaked"), 1000 if leaks else None, end)
            self.assertEqual(len(info["warnings"]), 0 if leaks else 1, end)

    def test_a_static_program_is_explained(self):
        self.need("heaptrack")
        self.compile(PROGRAM % 1, "-static")
        self.assertIn("dynamically", self.record("--with=memory", "--", "./p", status=1)[1])

    def test_node(self):
        self.need("node")
        self.write("app.js", NODE)
        self.record("--with=memory", "--", "node", "app.js")
        self.assertEqual(self.findings("leak")[0]["function"], "keep")

    def test_node_names_a_script_that_has_ended(self):
        self.need("node")
        self.write("app.js", "debugger; globalThis.rows = [];"
                   "for (let i = 0; i < 2e5; i++) rows.push({ i }); for (let i = 9; i--;) gc();")
        self.record("--with=memory", "--", "node", "--expose-gc", "app.js")
        self.assertEqual(Path(self.findings("leak")[0]["file"]).name, "app.js")

    def test_java_tells_the_class(self):
        self.need("java", "javac")
        self.write("Main.java", JAVA)
        self.record("--with=memory", "--", "java", "Main.java")
        self.assertRegex(self.findings("churn")[0]["message"], r"Main\.java:4 .*byte\[\]")
