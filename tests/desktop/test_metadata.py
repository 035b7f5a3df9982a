"""The files that describe Heatline to desktops and stores."""
import configparser
import json
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

from desktop import APP_ID, BUILD, SOURCE_ROOT

DESKTOP_FILE = BUILD / f"data/{APP_ID}.desktop"
METAINFO = BUILD / f"data/{APP_ID}.metainfo.xml"
MANIFEST = SOURCE_ROOT / f"flatpak/{APP_ID}.json"


class Validators(unittest.TestCase):
    def validate(self, *command):
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def test_desktop_file(self):
        self.assertEqual(self.validate("desktop-file-validate", DESKTOP_FILE), "")

    def test_metainfo(self):
        self.validate("appstreamcli", "validate", "--no-net", METAINFO)

    def test_schema(self):
        self.validate("glib-compile-schemas", "--strict", "--dry-run", SOURCE_ROOT / "data")

    @unittest.skipUnless(shutil.which("flatpak-builder"), "flatpak-builder is not installed")
    def test_manifest(self):
        self.validate("flatpak-builder", "--show-manifest", MANIFEST)


class Contents(unittest.TestCase):
    def test_all_list_the_same_file_types(self):
        entry = configparser.ConfigParser(interpolation=None)
        entry.read(DESKTOP_FILE)
        opened = set(entry["Desktop Entry"]["MimeType"].rstrip(";").split(";"))
        defined = ElementTree.parse(BUILD / f"data/{APP_ID}.xml").getroot()

        self.assertEqual(opened, {node.get("type") for node in defined}
                         | {"application/x-kcachegrind"})
        self.assertEqual(opened,
                         {node.text for node in ElementTree.parse(METAINFO).iter("mediatype")})

    def test_newest_release_is_this_version(self):
        project = json.loads((BUILD / "meson-info/intro-projectinfo.json").read_text())
        release = ElementTree.parse(METAINFO).find("releases/release")
        self.assertEqual(release.get("version"), project["version"])

    def test_screenshots_are_in_the_repository(self):
        images = [node.text for node in ElementTree.parse(METAINFO).iter("image")]
        self.assertTrue(images)
        for address in images:
            self.assertTrue((SOURCE_ROOT / address.partition("/main/")[2]).is_file(), address)

    def test_sandbox_has_no_network_and_only_reads(self):
        permissions = json.loads(MANIFEST.read_text())["finish-args"]
        self.assertEqual([text for text in permissions if "network" in text or "talk" in text], [])
        self.assertEqual([text for text in permissions if text.startswith("--filesystem")],
                         ["--filesystem=host:ro", "--filesystem=/tmp:ro"])

    def test_every_permission_has_a_reason(self):
        page = (SOURCE_ROOT / "docs/install.md").read_text()
        self.assertCountEqual(re.findall(r"^\| `(--.*?)` \| \w", page, re.MULTILINE),
                              json.loads(MANIFEST.read_text())["finish-args"])

    def test_every_setting_is_documented(self):
        page = (SOURCE_ROOT / "docs/settings.md").read_text()
        keys = ElementTree.parse(SOURCE_ROOT / f"data/{APP_ID}.gschema.xml").iter("key")
        self.assertEqual([key.get("name") for key in keys if f"`{key.get('name')}`" not in page],
                         [])
