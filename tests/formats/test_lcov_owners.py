"""Which function and which branch the records of an lcov tracefile belong to."""
from cli_test import CliTest


class LcovOwners(CliTest):
    def put(self, records):
        return self.write("run.info", "\n".join(["SF:a.js", *records.split(), "end_of_record\n"]))

    def costs(self, records):
        return {row["name"]: (row["self"], row["called"])
                for row in self.ask("functions", self.put(records))["functions"]}

    def branches(self, records):
        return {row["line"]: (row["executed"], row["taken"] or row["counts"])
                for row in self.ask("branches", self.put(records))["branches"]}

    def test_the_targets_that_old_coverage_py_lists_are_no_branches(self):
        old = "DA:2,1 DA:4,1 DA:6,1 BRDA:3,0,0,1 BRDA:6,0,1,1 BRDA:5,1,0,- BRDA:6,1,1,1"
        new = "DA:2,1 DA:4,1 DA:6,1 BRDA:2,0,0,1 BRDA:2,0,1,1 BRDA:4,1,0,- BRDA:4,1,1,1"
        for records, lines in (old, []), (new, [2, 4]):
            path = self.write("run.info", "\n".join(["SF:a.py", *records.split(), "end_of_record"]))
            self.assertCountEqual([row["line"] for row in self.ask("branches", path)["branches"]],
                                  lines)
            self.assertEqual("7.6.2" in "".join(self.finish(self.start("branches", path))),
                             not lines)

    def test_namesakes_stay_apart(self):
        self.assertEqual(self.costs("FN:2,area FN:9,area FNDA:1,area FNDA:3,area DA:3,50 DA:10,3"),
                         {"area (a.js:2)": (50, 1), "area (a.js:9)": (3, 3)})

    def test_a_deleted_object_is_destroyed_once(self):
        self.assertEqual(self.costs("FN:2,_ZN1SD0Ev FN:2,_ZN1SD2Ev FNDA:7,_ZN1SD0Ev "
                                    "FNDA:9,_ZN1SD2Ev DA:3,9"), {"S::~S()": (9, 9)})

    def test_a_function_that_never_ran_has_no_counts(self):
        self.assertEqual(self.costs("FN:1,idle FNDA:0,idle DA:1,1 DA:2,0 DA:4,7 DA:5,0"),
                         {"idle": (0, 0), "[top level]": (8, 0)})

    def test_a_callback_ends_where_its_holder_goes_on(self):
        for first in (1, 2):
            self.assertEqual(
                self.costs(f"FN:{first},sum FN:2,(anonymous_1) FNDA:1,sum FNDA:3,(anonymous_1) "
                           "DA:2,1 DA:3,3 DA:5,1 DA:6,100"),
                {"sum": (102, 1), "(anonymous_1)": (3, 3)})

    def test_a_called_function_is_listed_without_lines(self):
        self.assertEqual(self.costs("FN:1,a FN:2,b FNDA:4,a FNDA:2,b DA:3,2")["a"], (0, 4))

    def test_the_arm_that_falls_through_is_not_taken(self):
        self.assertEqual(self.branches("DA:3,10 BRDA:3,0,0,9 BRDA:3,f0,1,1"), {3: (10, 9)})

    def test_only_the_blocks_of_instances_add_up(self):
        blocks = "BRDA:{0},0,0,5 BRDA:{0},0,1,1 BRDA:{0},1,2,3 BRDA:{0},1,3,2 "
        self.assertEqual(self.branches("FN:1,_Z1fIiEvv FN:1,_Z1fIdEvv FN:5,main DA:2,11 DA:6,6 "
                                       + blocks.format(2) + blocks.format(6)),
                         {2: (11, 3), 6: (11, [5, 1, 3, 2])})
