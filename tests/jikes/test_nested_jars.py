"""Classes in the jars of web and Spring Boot applications."""
import io
import zipfile
from pathlib import Path

from cli_test import CliTest

FIXTURES = Path(__file__).resolve().parent / "fixtures"
GATE = (FIXTURES / "classes/depot/Gate.class").read_bytes()


def jar(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return stream.getvalue()


class NestedJars(CliTest):
    def read(self, command, contents):
        return self.ask(command, "--classpath", self.write("app.jar", contents),
                        FIXTURES / "gate.ec")

    def test_lines_are_those_of_the_plain_jar(self):
        plain = jar({"depot/Gate.class": GATE})
        lines = self.read("lines", plain)["lines"]
        self.assertTrue(any(row["line"] for row in lines))
        for members in ({"BOOT-INF/lib/a.jar": jar({"x": ""}), "BOOT-INF/lib/depot.jar": plain},
                        {"BOOT-INF/classes/depot/Gate.class": GATE},
                        {"shop.war": jar({"WEB-INF/lib/depot.jar": plain})}):
            self.assertEqual(self.read("lines", jar(members))["lines"], lines)

    def test_own_classes_go_first(self):
        members = {"lib/old.jar": jar({"depot/Gate.class": GATE[:-9]}), "depot/Gate.class": GATE}
        self.assertEqual(self.read("info", jar(members))["warnings"], [])

    def test_trouble_is_named(self):
        self.assertIn("app.jar!/bad.jar", str(self.read("info", jar({"bad.jar": "x"}))["warnings"]))
        contents = jar({"depot/Gate.class": GATE})
        for _ in range(5):
            contents = jar({"in.jar": contents})
        self.assertIn("4 levels", str(self.read("info", contents)["warnings"]))
