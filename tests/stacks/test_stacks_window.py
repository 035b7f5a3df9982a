"""The call tree, time order, the stack filters and the control flow, by keyboard."""
import json
import unittest

from desktop import EXAMPLE, NO_LEAK_CHECK, Desktop

SPANS = [("outer", 0, 9000), ("load", 1000, 2000), ("read", 1500, 100), ("draw", 3000, 1000),
         ("load", 5000, 3000)]


class StacksWindow(unittest.TestCase):
    def setUp(self):
        self.desktop = self.enterContext(Desktop(size=(1300, 800), env=NO_LEAK_CHECK))

    def open(self, *arguments):
        window = self.desktop.launch(*arguments)
        window.wait_for_title(arguments[-1].name)
        window.enter_view()
        return window

    def test_time_order_tree_and_drop(self):
        events = [{"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": start, "dur": length}
                  for name, start, length in SPANS]
        window = self.open(self.desktop.write("spans.json", json.dumps(events)))
        self.assertEqual(sum(text.startswith("load\nFrom") for text in window.export_texts()), 2)

        window.key("Down", "Down", "Return")
        self.assertEqual(sum(text.startswith("load\nFrom") for text in window.export_texts()), 1)
        window.key("Home")
        self.assertEqual(sum(text.startswith("load\nFrom") for text in window.export_texts()), 2)

        window.key("t")
        self.assertEqual(window.export_texts().count("load"), 1)
        window.activate("win.select-function", "'outer'")
        window.key("h")
        self.assertEqual(window.state("win.select-function"), "'load'")

        window.activate("win.select-function", "'load'")
        window.key("ctrl+shift+x")
        texts = window.export_texts()
        self.assertIn("draw", texts)
        self.assertNotIn("load", texts)
        window.quit()

    def test_control_flow(self):
        window = self.open("--view", "source", EXAMPLE[0])
        window.activate("win.select-function", "'interpret'")
        as_source = window.export_texts()
        window.key("F7")
        as_flow = window.export_texts()
        self.assertNotEqual(as_flow, as_source)
        self.assertIn("interpret", as_flow[0])
        self.assertTrue(any("switch" in text for text in as_flow), as_flow)
        window.quit()
