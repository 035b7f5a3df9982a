"""Installs the build into a temporary directory, as a package would."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Union

from desktop import APP_ID, BUILD


class InstalledTest(unittest.TestCase):
    root: Path
    prefix: Path
    env: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
        prefix = next(option["value"] for option in options if option["name"] == "prefix")
        cls.root = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prefix = Path(f"{cls.root}{prefix}")
        share = cls.prefix / "share"
        cls.env = {"XDG_DATA_HOME": str(share), "XDG_DATA_DIRS": "/usr/share"}

        def run(*command: Union[str, Path]) -> None:
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL,
                           env={**os.environ, **cls.env})

        run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", cls.root)
        # With a DESTDIR, the rest is left to the package manager.
        entry = share / f"applications/{APP_ID}.desktop"
        entry.write_text(entry.read_text().replace('Exec="', f'Exec="{cls.root}'))
        run("glib-compile-schemas", share / "glib-2.0/schemas")
        run("update-mime-database", share / "mime")
        run("update-desktop-database", share / "applications")
