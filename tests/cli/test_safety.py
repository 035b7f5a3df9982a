"""No recording is overwritten, and no private file is shown."""
import fcntl
import gzip
import os
import signal
import subprocess

from cli_test import CliTest

RUN = "version: 1\nevents: Ir\nfn=main\n1 40\n"


class OutputTest(CliTest):
    def test_recordings_are_not_replaced(self):
        first = self.write("run.out-01", RUN)
        self.write("run.out-02", RUN)
        self.assertIn("same run", self.refusal("convert", "-o", "run.out-01", "run.out-02"))
        with open(first) as stream:
            self.assertIn("input", self.refusal("convert", "-o", first, "-", stdin=stream))
        self.assertEqual(first.read_text(), RUN)

    def test_streams_are_streams(self):
        self.write("run", RUN)
        text = self.run_cli("convert", "-o", "-", "run")
        self.assertIn(" main\n1 40\n", text)
        with open(self.write("log", "earlier\n"), "a") as log:
            self.run_cli("convert", "-o", "/dev/stdout", "run", stdout=log)
        self.assertEqual((self.directory / "log").read_text(), "earlier\n" + text)
        self.run_cli("convert", "-o", "out.gz", "run")
        self.assertEqual(gzip.decompress((self.directory / "out.gz").read_bytes()).decode(), text)

    def test_a_replaced_file_keeps_its_mode(self):
        old = self.write("old", "text")
        old.chmod(0o640)
        self.run_cli("convert", "-o", old, self.write("run", RUN))
        self.assertEqual(old.stat().st_mode & 0o777, 0o640)

    def test_a_signal_leaves_the_old_file_and_no_other(self):
        old = self.write("old.gz", "old")
        folder = os.open(self.directory, os.O_RDONLY)
        self.addCleanup(os.close, folder)
        for number in signal.SIGINT, signal.SIGTERM:
            child = self.start("convert", "-o", old, "-", stdin=subprocess.PIPE)
            # The kernel sends the signal as the child creates its temporary file.
            fcntl.fcntl(folder, fcntl.F_NOTIFY, fcntl.DN_CREATE)
            fcntl.fcntl(folder, fcntl.F_SETSIG, number)
            fcntl.fcntl(folder, fcntl.F_SETOWN, child.pid)
            child.stdin.write(RUN.encode())
            self.finish(child, -number)
            self.assertEqual((os.listdir(self.directory), old.read_text()), (["old.gz"], "old"))


class SourceTest(CliTest):
    def is_shown(self, name, *options):
        path = self.write(
            "run", b"events: E\nfl=%s\nfn=f\n1 5\n" % os.fsencode(self.directory / name)
        )
        self.messages = self.finish(
            self.start("export", "source", *options, "-o", "rows.tsv", path)
        )[1]
        return "secret" in (self.directory / "rows.tsv").read_text()

    def test_only_source_code_is_shown(self):
        for name in "a.c", "A.Java", "b.rs":
            self.write(name, "secret\n")
            self.assertTrue(self.is_shown(name), name)
        self.write("tool", "#!/bin/sh secret\n")
        self.assertTrue(self.is_shown("tool"))
        for name in "id_rsa", "key.pem", "keys.json", ".env":
            self.write(name, "secret\n")
            self.assertFalse(self.is_shown(name), name)
            self.assertIn("does not look like source code", self.messages)

    def test_links_and_dots_lead_nowhere_else(self):
        (self.directory / "src").mkdir()
        key = self.write("id_rsa", "secret\n")
        (self.directory / "src/a.c").symlink_to(key)
        for name in "src/a.c", "src/../id_rsa", f"/usr/include/../..{key}":
            self.assertFalse(self.is_shown(name, "--source-dir", "src"), name)

    def test_a_source_folder_vouches_for_its_files(self):
        self.write("rules.dsl", "secret\n")
        self.write(".env", "secret\n")
        self.assertTrue(self.is_shown("rules.dsl", "--source-dir", "."))
        self.assertFalse(self.is_shown(".env", "--source-dir", "."))

    def test_a_folder_whose_name_is_not_utf8(self):
        name = os.fsdecode(b"caf\xe9/a.c")
        (self.directory / name).parent.mkdir()
        self.write(name, "secret\n")
        self.assertTrue(self.is_shown(name))
