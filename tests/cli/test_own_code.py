"""Reports lead to the program's own lines, also where libraries surround them."""
import csv

from cli_test import CliTest

HEADERS = "/usr/include/c++/12/bits"
LAMBDAS = f"""\
events: Ir
ob=/app
fl=/src/a.cpp
fn=main
1 10
cfl={HEADERS}/stl_algo.h
cfn=(1) void std::__introsort_loop<int*, main::{{lambda()#2}}>(int*)
calls=1 20
1 289
cfl={HEADERS}/std_thread.h
cfn=(2) std::thread::_State_impl<main::{{lambda()#1}}>::_M_run()
calls=1 9
1 701
fl={HEADERS}/std_thread.h
fn=(2)
9 1
fi=/src/a.cpp
5 700
fl={HEADERS}/stl_algo.h
fn=(1)
20 200
fi=/src/a.cpp
7 89
"""


class OwnCode(CliTest):
    def findings(self, text):
        return self.ask("findings", self.write("profile", text))["findings"]

    def test_source_has_the_lines_that_templates_hold(self):
        self.run_cli("export", "source", "--function", "main", "--whole-file", "-o", "a.tsv",
                     self.write("profile", LAMBDAS))
        with open(self.directory / "a.tsv") as rows:
            costs = {row["line"]: row["self"] for row in csv.DictReader(rows, delimiter="\t")}
        self.assertEqual(costs, {"1": "10", "5": "700", "7": "89"})

    def test_a_thread_is_own_code_and_a_sort_is_not(self):
        self.write("profile", LAMBDAS)
        rows = self.ask("functions", "--hide-system", "profile")["functions"]
        self.assertEqual([row["self"] for row in rows], [701, 299])

    def test_go_runtime_in_another_package(self):
        self.write("profile", "main.f (/app/main.go:3);sync.runtime_procPin "
                              "(/go/src/runtime/proc.go:9) 5\n")
        rows = self.ask("functions", "--hide-system", "profile")["functions"]
        self.assertEqual([row["name"] for row in rows], ["main.f"])

    def test_the_graph_shows_who_hands_work_to_a_library(self):
        way = "main.main (/a/m.go:1);main.valid (/a/m.go:5);regexp.Must (/go/src/regexp/r.go:1)"
        self.write("profile", "".join(f"{way};regexp.f{i} (/go/src/regexp/r.go:{i + 2}) 10\n"
                                      for i in range(60)))
        self.run_cli("export", "graph", "-o", "graph.dot", "profile")
        self.assertIn("main.valid", (self.directory / "graph.dot").read_text())

    def test_the_hot_line_comes_before_the_call_that_leads_there(self):
        kinds = [row["kind"] for row in self.findings(
            "main (a.py:1);work (a.py:5) 80\nmain (a.py:1);work (a.py:6) 15\nmain (a.py:2) 5\n")]
        self.assertLess(kinds.index("hot-line"), kinds.index("hot-call"))

    def test_a_call_that_the_jit_later_inlined_is_a_lower_bound(self):
        call, = [row for row in self.findings("App.f_[j];java/util/List.contains_[j] 40\n"
                                              "App.f_[j];java/util/List.contains_[i] 60\n")
                 if row["kind"] == "hot-call"]
        self.assertIn("≥", call["message"])

    def test_a_shared_line_lacks_the_calls_of_either_function(self):
        self.write("profile", "events: Ir\nfl=a.js\nfn=key\n3 5\nfn=each\n3 1\n"
                              "cfn=work\ncalls=1 9\n0 94\nfn=work\n9 94\n")
        lines = self.ask("lines", "--with-calls", "profile")["lines"]
        self.assertEqual({row["line"]: row["lower_bound"] for row in lines if row["line"]},
                         {3: True, 9: False})

    def test_a_clock_read_twice_makes_no_second_root(self):
        self.write("profile", "events: T\nfn=main\n1 1000\ncfn=f\ncalls=1 1\n1 99990\n"
                              "fn=f\n1 40000\ncfn=g\ncalls=1 1\n1 60000\nfn=g\n1 60000\n")
        rows = csv.DictReader(self.run_cli("tree", "--tsv", "profile").splitlines(), delimiter="\t")
        self.assertEqual([(row["name"], row["inclusive"], row["estimated"]) for row in rows],
                         [("main", "100990", "false"), ("f", "99990", "false"),
                          ("g", "60000", "false")])
