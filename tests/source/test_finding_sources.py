"""Which file's text is shown for a path that leads nowhere on this machine."""
from cli_test import CliTest


class FindingSources(CliTest):
    def shown(self, paths, here, *options, name="f"):
        """The first line that is shown for the first of PATHS, when the files HERE exist."""
        for file in here:
            text = here[file] if isinstance(here, dict) else ""
            (self.directory / file).parent.mkdir(parents=True, exist_ok=True)
            self.write(file, f"// {file}\n{text}")
        (self.directory / "project").mkdir(exist_ok=True)
        self.write("project/run.out", "events: Ticks\n" + "".join(
            f"fl={path}\nfn={name if i == 0 else i}\n1 5\n" for i, path in enumerate(paths)))
        self.run_cli("export", "source", "--function", name, *options, "-o", "rows.tsv",
                     "project/run.out")
        row = (self.directory / "rows.tsv").read_text().splitlines()[1]
        return row.split("\t")[-1].removeprefix("// ")

    def test_a_moved_project(self):
        paths = ["/ci/job/main.c", "/ci/job/net/io.c", "/ci/job/net/main.c"]
        here = ["project/main.c", "project/net/io.c", "project/net/main.c"]
        for i, file in enumerate(here):
            self.assertEqual(self.shown(paths[i:] + paths[:i], here), file)
        self.assertEqual(self.shown(["example.com/app/main.c"], here), "project/main.c")

    def test_a_source_folder_above_or_within_the_project(self):
        here = ["code/renamed/a.c", "code/renamed/b.c", "code/renamed/net/io.c"]
        paths = ["/ci/job/a.c", "/ci/job/b.c", "/ci/job/net/io.c"]
        self.assertEqual(self.shown(paths, here, "--source-dir=code"), here[0])
        self.assertEqual(self.shown(paths[::-1], here, "--source-dir=code"), here[2])
        self.assertEqual(self.shown(paths[::-1], here, "--source-dir=code/renamed/net"), here[2])

    def test_a_package_has_not_the_text_of_the_project(self):
        here = ["project/index.js", "project/lib/index.js", "project/node_modules/b/index.js"]
        self.assertEqual(self.shown(["/app/node_modules/a/index.js"], here), "")
        self.assertEqual(self.shown(["/app/node_modules/a/lib/index.js"], here), "")
        self.assertEqual(self.shown(["/app/node_modules/b/index.js"], here), here[2])
        self.assertEqual(self.shown(["/app/index.js", "/app/node_modules/a/index.js"], here),
                         here[0])

    def test_a_standard_library_has_not_the_text_of_the_project(self):
        for here in ("project/util/sort.go", "project/sort.go"):
            for path in ("sort/sort.go", "/opt/nowhere/go/src/sort/sort.go"):
                self.assertEqual(
                    self.shown([path], [here], "--source-dir=project", name="sort.Sort"), "")

    def test_a_missing_file_has_not_the_text_of_its_namesake(self):
        here = ["project/util.c", "project/main.c"]
        self.assertEqual(self.shown(["/ci/job/lib/util.c", "/ci/job/main.c"], here), "")
        self.assertEqual(self.shown(["/ci/job/lib/util.c", "/ci/job/util.c"], here), "")
        self.assertEqual(self.shown(["/ci/job/util.c", "/ci/job/lib/util.c"], here), here[0])
        self.assertEqual(self.shown(["/other/util.c", "/ci/util.c", "/ci/main.c"], here), "")

    def test_java(self):
        main, tool = "project/src/main/java/demo/Main.java", "project/cli/src/main/java/x/Tool.java"
        here = {
            main: "package demo;\npublic class Main {\n  class Inner {}\n}\nfinal class Aid {}\n",
            tool: "package x;\nclass Tool {}\n",
            "project/List.java": "package flat;\npublic class List {}\n",
            "project/Script.java": "class Script {}\nrecord Point(int x) {}\n",
        }
        for path, file in [("demo/Main.java", main), ("demo/Aid.java", main), ("x/Tool.java", tool),
                           ("flat/List.java", "project/List.java"),
                           ("Point.java", "project/Script.java"), ("demo/Inner.java", ""),
                           ("other/List.java", ""), ("x/Aid.java", "")]:
            self.assertEqual(self.shown([path], here), file, path)
