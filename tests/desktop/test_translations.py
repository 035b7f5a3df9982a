"""The catalogues in po/, against the strings of today's sources."""
import subprocess
import tempfile
import unittest
from pathlib import Path

from desktop import SOURCE_ROOT

PO = SOURCE_ROOT / "po"
LANGUAGES = [line for line in (PO / "LINGUAS").read_text().splitlines() if line[:1].isalpha()]


class Translations(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.fresh = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.update = subprocess.run([SOURCE_ROOT / "build-aux/update-translations", cls.fresh],
                                    capture_output=True, text=True)

    def check(self, *command):
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_strings_are_extracted_without_warnings(self):
        self.assertEqual((self.update.returncode, self.update.stderr), (0, ""))

    def test_potfiles_is_complete(self):
        self.assertEqual((PO / "POTFILES").read_text(), (self.fresh / "POTFILES").read_text(),
                         "Run build-aux/update-translations")

    def test_every_catalogue_is_shipped(self):
        self.assertEqual(sorted(path.stem for path in PO.glob("*.po")), LANGUAGES)

    @unittest.skipUnless(LANGUAGES, "no language is shipped")
    def test_languages_are_complete_and_valid(self):
        for language in LANGUAGES:
            with self.subTest(language):
                catalogue = PO / f"{language}.po"
                self.check("msgcmp", catalogue, self.fresh / "heatline.pot")
                self.check("msgfmt", "--check", "--output-file", self.fresh / "out.mo", catalogue)
