"""Each language gets its own profiler, with its workers and children, and survives a stop."""
import os
import shutil
import signal
import subprocess
import sys
import zipfile

from cli_test import CLI
from recording import RecordingTest

# Given an argument, each says so once it has worked, and then never ends.
PYTHON = """import multiprocessing, os, subprocess, sys, threading, time
def work():
    end = time.thread_time() + 0.2  # as it ran
    while time.thread_time() < end: sum(range(999))
def in_main(): work()
def in_thread(): work()
def in_pool(_): work()
def in_child(): work()
def forever():
    work(); print(flush=True)
    while True: work()
if __name__ == "__main__":
    if sys.argv[1:] == ["child"]: sys.exit(in_child())
    if sys.argv[1:]: threading.Thread(target=forever, daemon=True).start(); time.sleep(600)
    with multiprocessing.Pool(1) as pool: pool.map(in_pool, [1, 2])
    thread = threading.Thread(target=in_thread)
    thread.start(); in_main(); thread.join()
    subprocess.run([sys.executable, __file__, "child"])
    sys.exit(5)
"""
NODE = """const { Worker, isMainThread, parentPort, workerData } = require('worker_threads');
const fs = require('fs');
function work() { // as it ran
  let x = 0; for (let i = 0; i < 3e7; i++) x = (x * 31 + i) % 1009; return x;
}
function in_main() { return work() + 1; }
function in_thread() { return work() + 2; }
function in_child() { return work() + 3; }
function forever() { work(); fs.writeSync(1, '\\n'); for (;;) work(); }
if (!isMainThread) {
  in_thread(); parentPort.postMessage(0);
  for (;;) work();
} else if (process.argv[2] === 'child') in_child();
else new Worker(__filename).on('message', function () {
  if (process.argv[2]) forever();
  this.terminate();
  in_main();
  require('child_process').spawnSync(process.execPath, [__filename, 'child']);
  process.exit(5);
});
"""
PHP = """<?php
function work() { for ($x = $i = 0; $i < 100000; $i++) $x += $i; } // as it ran
function in_main() { work(); }
function in_child() { work(); }
function forever() { work(); echo "\\n"; while (true) work(); }
if ($argc > 1) exit($argv[1] == 'child' ? in_child() : forever());
in_main();
system(PHP_BINARY . ' app.php child');
exit(5);
"""
JAVA = """package shop;
public class App {
  static volatile long sink;
  static void work() { // as it ran
    long x = 0; for (int i = 0; i < 60000000; i++) x = (x * 31 + i) % 1009; sink = x;
  }
  static void in_main() { work(); }
  static void in_thread() { work(); }
  static void forever() { work(); System.out.println(); while (true) work(); }
  public static void main(String[] args) throws Exception {
    if (args.length > 0) forever();
    Thread thread = new Thread(App::in_thread);
    thread.start(); thread.join(); in_main();
    System.exit(5);
  }
}
"""
GO = """package main
import "os"
//go:noinline
func work() (x int) { for i := 0; i < 50000000; i++ { x = (x*31 + i) % 1009 }; return } // as it ran
//go:noinline
func in_main() int { return work() + 1 }
//go:noinline
func forever() { work(); os.Stdout.WriteString("\\n"); for { work() } }
func main() { if len(os.Args) > 1 { forever() }; in_main(); os.Exit(5) }
"""


class Runtimes(RecordingTest):
    def setUp(self):
        super().setUp()
        # Runtimes split their options at such signs.
        self.directory /= "a b,c:d"
        self.directory.mkdir()
        self.env["SECRET_OF_THE_TEST"] = "1"

    def check(self, source, command, functions):
        messages = self.record(*command, status=5)[1]
        self.assertIn("status 5", messages)
        self.assertNotRegex(messages + self.warnings(), "missing|damaged|changed")
        for name in functions:
            self.assertGreater(self.cost(name), 0, name)
        source.write_text("edited\n" * 20)
        self.assertIn("ran", self.source_of("work"))

    def check_stop(self, command, *functions):
        child = self.begin(*command, "forever")
        child.stdout.readline()
        child.terminate()
        self.assertNotIn("warning", self.finish(child, 128 + signal.SIGTERM)[1])
        for name in "forever", *functions:
            self.assertGreater(self.cost(name), 0, name)

    def test_python(self):
        command = ["--with", "python", os.environ.get("PYTHON_TO_RECORD", sys.executable), "app.py"]
        source = self.write("app.py", PYTHON)
        self.check_stop(command)
        self.check(source, command, ["in_main", "in_thread", "in_pool", "in_child"])
        self.assertEqual([self.calls(name) for name in ("in_main", "in_pool", "work")], [1, 2, 5])
        calls = self.ask("calls", "--function", "work", "out")["calls"]
        self.assertEqual({call["caller"] for call in calls if call["callee"] == "work"},
                         {"in_main", "in_thread", "in_pool", "in_child"})

    def test_py_spy(self):
        self.need("py-spy")
        source = self.write("app.py", PYTHON.replace("0.2", "0.5"))
        self.check_stop([sys.executable, "app.py"])
        self.check(source, [sys.executable, "app.py"],
                   ["in_main", "in_thread", "in_pool", "in_child"])
        self.assertNotRegex(self.run_cli("functions", "--json", "out"), r"process \d|trap :")

    def test_py_spy_sees_a_script_from_its_start(self):
        self.need("py-spy")
        self.write("app.py", "import os, sys\n"
                   "log = os.path.dirname(os.environ['PYTHONPATH'].split(':')[0]) + '/py-spy.log'\n"
                   "print(open(log).read()); sum(range(9999999))")
        self.assertIn("Sampling", self.record(sys.executable, "app.py")[0])

    def test_a_script_needs_no_interpreter_named(self):
        self.write("app.py", "def work(): print('printed')\nwork()\n")
        self.assertEqual(self.record("--with", "python", "app.py")[0], "printed\n")
        self.assertEqual(self.calls("work"), 1)

    def test_a_killed_python_child_is_said(self):
        self.write("app.py", "import os\nif not os.fork(): os.kill(os.getpid(), 9)\nos.wait()\n")
        self.assertIn("killed", self.record("--with", "python", sys.executable, "app.py")[1])

    def test_a_missing_runtime_is_named(self):
        self.write("app.js", "")
        self.assertIn("Install the package nodejs",
                      self.record("app.js", status=1, env={**self.env, "PATH": "/none"})[1])

    def test_node(self):
        self.need("node")
        source = self.write("app.js", NODE)
        self.check_stop(["app.js"], "in_thread")
        self.check(source, ["node", "app.js"], ["in_main", "in_thread", "in_child"])

    def test_ctrl_c_reaches_a_busy_node(self):
        self.need("node")
        self.write("app.js", NODE)
        keyboard, terminal = os.openpty()
        self.addCleanup(os.close, keyboard)
        child = self.enterContext(subprocess.Popen(
            ["setsid", "--ctty", CLI, "record", "-o", "out", "app.js", "forever"], env=self.env,
            cwd=self.directory, stdin=terminal, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        self.addCleanup(child.kill)
        os.close(terminal)
        child.stdout.readline()
        os.write(keyboard, b"\x03")
        self.assertNotIn("warning", self.finish(child, 128 + signal.SIGINT)[1])
        self.assertGreater(self.cost("forever"), 0)

    def test_php(self):
        self.need("php")
        source = self.write("app.php", PHP)
        self.check_stop(["app.php"])
        self.check(source, ["php", "app.php"], ["in_main", "in_child"])
        self.assertNotRegex(self.run_cli("functions", "out"), r"heatline\.php|pcntl")

    def test_php_keeps_the_names_that_its_hook_used_and_shortens_closures(self):
        self.need("php")
        self.directory = self.directory.parent
        self.write("app.php", "<?php\n(function () { function_exists('f'); })();")
        self.assertNotIn("warning", self.record(self.directory / "app.php")[1])
        self.assertRegex(self.run_cli("functions", "out"), r"\{main\} +app\.php")
        self.assertEqual(self.calls("php::function_exists"), 1)
        self.assertRegex(self.run_cli("functions", "out"),
                         r"(?s)(?=.* \{main\} ).* \{closure:app\.php:2\} ")

    def test_java(self):
        self.need("javac")
        (self.directory / "src/shop").mkdir(parents=True)
        source = self.write("src/shop/App.java", JAVA)
        subprocess.run(["javac", "-g", "-d", "classes", source], cwd=self.directory, check=True)
        command = ["java", "-cp", "classes", "shop.App"]
        self.check_stop(command)
        self.check(source, command, ["in_main", "in_thread"])
        with zipfile.ZipFile(self.directory / "out") as archive:
            self.assertFalse(any(b"SECRET_OF" in archive.read(name) for name in archive.namelist()))

    def test_go(self):
        self.need("go")
        self.need_perf()
        source = self.write("app.go", GO)
        subprocess.run([shutil.which("go"), "build", "-o", "app", "app.go"], cwd=self.directory,
                       env={**self.env, "GOCACHE": self.env["XDG_DATA_HOME"]}, check=True)
        self.check_stop(["./app"])
        self.check(source, ["./app"], ["in_main"])

    def test_go_has_no_stale_callers_on_its_system_stack(self):
        self.need("go")
        self.need_perf()
        self.write("app.go", """package main
import "runtime"
type node struct{ next *node }
func main() {
  var list *node
  for i := 0; i < 200000; i++ { list = &node{list} }
  for i := 0; i < 50; i++ { runtime.GC() }
  runtime.KeepAlive(list)
}
""")
        subprocess.run([shutil.which("go"), "build", "-o", "app", "app.go"], cwd=self.directory,
                       env={**self.env, "GOCACHE": self.env["XDG_DATA_HOME"]}, check=True)
        self.record("./app")
        self.run_cli("convert", "-o", "out.folded", "out")
        lines = (self.directory / "out.folded").read_text().splitlines()
        self.assertEqual({line.partition("runtime.systemstack")[0] for line in lines
                          if "runtime.systemstack.abi0;" in line or "runtime.systemstack;" in line},
                         {""})
