"""Files whose costs are not all there, or not all understood."""
from cli_test import CliTest

CONVERTED = ["event: ns : Nanoseconds\nevents: ns\nsummary: 9000\n",
             "fl=a.py\nfn=leaf\n1 3000\n\n",
             "fl=a.py\nfn=main\n5 5990\ncfl=a.py\ncfn=tiny\ncalls=1 9\n5 10\n\n",
             "fl=a.py\nfn=tiny\n9 10\n"]


class MissingCosts(CliTest):
    def messages(self, text):
        return self.finish(self.start("info", self.write("run.out", text)))[1]

    def test_a_cut_conversion_from_python(self):
        self.assertEqual(self.messages("".join(CONVERTED)), "")
        self.assertEqual(self.messages("".join(CONVERTED).replace("9000", "4000")), "")
        for kept in (2, 3):
            self.assertIn("ends early", self.messages("".join(CONVERTED[:kept])))

    def test_unknown_records_are_counted(self):
        self.assertRegex(self.messages("events: A\nfn=f\n1 5\n" + "loops=3 4\n" * 12),
                         r"^[^\n]*line 4: 12 records of the kind .loops=. were not[^\n]*\n$")

    def test_nothing_readable_is_an_error(self):
        message = self.refusal("info", self.write("run.out", "events: A\nfn=f\nloops=3 4\n"))
        self.assertRegex(message, "no cost could be read.*loops=")
