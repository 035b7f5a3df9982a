"""The window on a Wayland compositor, with no X server to fall back on."""
import collections
import json
import os
import pwd
import subprocess
import tempfile
import unittest
from pathlib import Path

from desktop import APP_ID, BUS_CONFIG, EXAMPLE, Desktop

SWAY_CONFIG = """output * resolution 1280x800
default_border none
xwayland disable
swaybg_command -
"""

# The hot end of the heat ramp, and the background of a view.
LIGHT = {"hottest": (0xa8, 0x1c, 0x1c), "background": (0xff, 0xff, 0xff)}
DARK = {"hottest": (0xff, 0xd9, 0x76), "background": (0x1e, 0x1e, 0x1e)}


class WaylandDesktop(Desktop):
    """Headless sway in the place of the X server and the window manager."""

    def _start_servers(self):
        # Sway refuses to run as root. Its user needs only this folder, and Heatline stays ours.
        folder = Path(self._cleanup.enter_context(
            tempfile.TemporaryDirectory(prefix="heatline-sway-", dir="/tmp")))
        config = folder / "config"
        config.write_text(SWAY_CONFIG)
        user = {}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in folder, config:
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        self._programs.append(self._spawn(
            ("sway", "--unsupported-gpu", "--config", config), cwd=folder, stdout=self._log,
            stderr=self._log, **user,
            env={"PATH": os.environ["PATH"], "HOME": folder, "XDG_RUNTIME_DIR": folder,
                 "WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}))

        def socket(pattern):
            return str(self.wait_for(lambda: next(folder.glob(pattern), None), "sway to start"))

        # GTK gives the compositor the application's id only when there is a bus.
        bus = self._spawn(("dbus-daemon", "--nofork", "--print-address", "--config-file",
                           self.write(".config/bus.xml", BUS_CONFIG.format(directory=self.home))),
                          env=self.env, stdout=subprocess.PIPE, stderr=self._log)
        self.env.pop("DISPLAY", None)
        self.env.update(GDK_BACKEND="wayland", WAYLAND_DISPLAY=socket("wayland-?"),
                        SWAYSOCK=socket("sway-ipc.*"),
                        DBUS_SESSION_BUS_ADDRESS=bus.stdout.readline().strip())

    def toplevels(self):
        def walk(node):
            if "app_id" in node:
                yield node
            for child in node["nodes"] + node["floating_nodes"]:
                yield from walk(child)

        return list(walk(json.loads(self.run("swaymsg", "--raw", "--type", "get_tree"))))

    def titles(self, pid=None):
        return {node["id"]: node["name"] or "" for node in self.toplevels()}

    def count_colors(self):
        """How many pixels of the screen have each colour."""
        picture = subprocess.check_output(["grim", "-t", "ppm", "-"], env=self.env)
        pixels = picture.split(b"\n", 3)[3]
        return collections.Counter(zip(pixels[0::3], pixels[1::3], pixels[2::3]))


class Wayland(unittest.TestCase):
    def check_heat_table(self, palette, dark):
        with WaylandDesktop(dark=dark) as desktop:
            program = desktop.start(desktop.program, "--view=heat", *EXAMPLE)
            desktop.wait_for(lambda: any("crew" in title for title in desktop.titles().values()),
                             "the profile's window")
            desktop.settle()
            [window] = desktop.toplevels()
            self.assertEqual((window["app_id"], window["shell"]), (APP_ID, "xdg_shell"))

            colors = desktop.count_colors()
            self.assertGreater(colors[palette["background"]], colors.total() / 4)
            self.assertGreater(colors[palette["hottest"]], 500)
            # Cells, not the thin steps of the legend: each warm shade fills an area.
            shades = [(red, green, blue) for (red, green, blue), count in colors.items()
                      if count > 500 and red >= green >= blue and red > blue + 30]
            self.assertGreaterEqual(len(shades), 5, shades)

            desktop.run("swaymsg", f"[con_id={window['id']}] kill")
            desktop.wait_for(lambda: program.poll() == 0, "the exit")

    def test_heat_table(self):
        self.check_heat_table(LIGHT, dark=False)

    def test_dark_heat_table(self):
        self.check_heat_table(DARK, dark=True)
