"""A private desktop on which to drive the real window, as a user would.

    with Desktop() as desktop:
        window = desktop.launch(*EXAMPLE)
        window.wait_for_title("crew")
        window.key("alt+2")
        window.screenshot("graph.png")

Every action returns once the desktop is at rest again. A GTK warning ends the program, and leaving
the block fails, with the program's output, unless it was still running or had ended cleanly.
"""
from __future__ import annotations

import configparser
import contextlib
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Iterator, Mapping, Optional, TypeVar, Union
from xml.etree import ElementTree

APP_ID = "io.github.heatline.Heatline"
OBJECT_PATH = "/" + APP_ID.replace(".", "/")
SOURCE_ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HEATLINE", SOURCE_ROOT / "_build/src/heatline")).parents[1]
EXAMPLE = sorted((SOURCE_ROOT / "data/example").glob("crew.out-*"))

TIMEOUT_S = 90.0
POLL_S = 0.05
# Longer than the timers that delay work in GTK, such as a search entry's.
REST_S = 0.3

# It names no service directory, so nothing is ever started on demand.
BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:dir={directory}</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"""

# Without bindings, which would take keys from the window.
OPENBOX_CONFIG = '<openbox_config xmlns="http://openbox.org/3.4/rc"/>'

# GTK 4.8 leaks a date whenever it looks for recent files that are too old.
GTK_SETTINGS = """[Settings]
gtk-cursor-blink=false
gtk-decoration-layout=:close
gtk-enable-animations=false
gtk-font-name=Cantarell 11
gtk-hint-font-metrics=true
gtk-recent-files-max-age=-1
"""

# Without a compositor GTK draws a thick frame inside the window, which no user's desktop has.
GTK_CSS = "window.solid-csd { margin: 0; padding: 0; box-shadow: none; }"

# GTK has no frame pointers, so the suppressions in leaks.txt need the slow unwinder.
ASAN_OPTIONS = "fast_unwind_on_malloc=0:malloc_context_size=8"
# For a program that quits after a drop or a file chooser, in which GTK 4.8 itself leaks.
NO_LEAK_CHECK = {"ASAN_OPTIONS": "detect_leaks=0"}

Argument = Union[str, int, Path]
T = TypeVar("T")


def find_activity(roots: set[int]) -> Optional[dict[Path, list[str]]]:
    """The CPU time of each thread of ROOTS and their descendants; None while one is running."""
    def fields(stat: Path) -> list[str]:
        try:
            return stat.read_text(errors="replace").rpartition(")")[2].split()
        except OSError:
            return []

    parents = {int(pid): int(found[1]) for pid in os.listdir("/proc")
               if pid.isdigit() and (found := fields(Path("/proc", pid, "stat")))}
    family = set(roots)
    while children := {pid for pid, parent in parents.items() if parent in family} - family:
        family |= children
    try:
        threads = {stat: fields(stat)
                   for pid in family for stat in Path(f"/proc/{pid}/task").glob("*/stat")}
    except OSError:
        return None
    if any(not found or found[0] in "RD" for found in threads.values()):
        return None
    return {stat: found[11:13] for stat, found in threads.items()}


class Desktop:
    """An X server, a window manager, a session bus and a home directory of their own.

    SETTINGS maps keys of the schema to values in GVariant's text form. ENV is added to the
    environment of everything that runs on the desktop.
    """

    def __init__(self, *, dark: bool = False, size: Optional[tuple[int, int]] = None,
                 scale: int = 1, settings: Optional[Mapping[str, str]] = None,
                 env: Optional[Mapping[str, str]] = None, build: Optional[Path] = None) -> None:
        self.build = (build or BUILD).resolve()
        self.program = self.build / "src/heatline"
        self._screen = [max(least, wanted + 200) * scale
                        for least, wanted in zip((1600, 1000), size or (0, 0))]
        self._extra_env = {"GDK_SCALE": str(scale), **(env or {})}
        self._settings = {"color-scheme": "'dark'"} if dark else {}
        if size:
            self._settings.update({"window-width": str(size[0]), "window-height": str(size[1])})
        self._settings.update(settings or {})
        self._cleanup = contextlib.ExitStack()
        self._programs: list[subprocess.Popen[str]] = []
        self._watched: set[int] = set()

    def __enter__(self) -> Desktop:
        with self._cleanup:
            self.home = Path(self._cleanup.enter_context(
                tempfile.TemporaryDirectory(prefix="heatline-", ignore_cleanup_errors=True)))
            self._log = self._cleanup.enter_context(open(self.home / ".log", "a"))
            self._keyfile = self.home / ".config/glib-2.0/settings/keyfile"
            self._prepare_home()
            self._start_servers()
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, kind: Optional[type[BaseException]], *details: object) -> None:
        with self._cleanup:
            if kind is None:
                self._check_programs()

    def _prepare_home(self) -> None:
        unwanted = ("XDG_", "WAYLAND_", "GTK_", "GDK_", "SESSION_MANAGER")
        self.env = {key: text for key, text in os.environ.items() if not key.startswith(unwanted)}
        self.env.update(
            HOME=str(self.home), XDG_RUNTIME_DIR=str(self.home), DEBUGINFOD_URLS="",
            G_DEBUG="fatal-warnings", GDK_BACKEND="x11", GDK_DEBUG="gl-disable",
            GIO_USE_VFS="local", GSETTINGS_BACKEND="keyfile", GSK_RENDERER="cairo",
            GTK_A11Y="none")
        self.env.setdefault("ASAN_OPTIONS", ASAN_OPTIONS)
        self.env.update(self._extra_env)
        self.write(".config/gtk-4.0/settings.ini", GTK_SETTINGS)
        self.write(".config/gtk-4.0/gtk.css", GTK_CSS)
        self.write(self._keyfile, f"[{OBJECT_PATH[1:]}]\n"
                   + "".join(f"{key}={value}\n" for key, value in self._settings.items()))

    def _start_servers(self) -> None:
        def serve(*command: Argument) -> str:
            """Starts a server, and gives the line that it prints when it is ready."""
            server = self._spawn(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                                 env={**self.env, "G_DEBUG": ""})
            line = server.stdout.readline() if server.stdout else ""
            if not line:
                raise RuntimeError(f"{command[0]} did not start")
            return line.strip()

        screen = "{}x{}x24".format(*self._screen)
        self.env["DISPLAY"] = ":" + serve("Xvfb", "-displayfd", 1, "-nolisten", "tcp", "-noreset",
                                          "-dpi", 96, "-screen", 0, screen)
        bus = self.write(".config/bus.xml", BUS_CONFIG.format(directory=self.home))
        self.env["DBUS_SESSION_BUS_ADDRESS"] = serve("dbus-daemon", "--nofork", "--print-address",
                                                     "--config-file", bus)
        serve("openbox", "--config-file", self.write(".config/openbox.xml", OPENBOX_CONFIG),
              "--startup", "echo ready")
        # The pointer starts in the middle, where it would raise tooltips.
        self.run("xdotool", "mousemove", *self._screen)

    def _spawn(self, command: tuple[Argument, ...], **options: Any) -> subprocess.Popen[str]:
        def end() -> None:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()

        process = subprocess.Popen([str(word) for word in command], text=True, **options)
        self._cleanup.enter_context(process)
        self._cleanup.callback(end)
        self._watched.add(process.pid)
        return process

    def _check_programs(self) -> None:
        for program in self._programs:
            if program.poll():
                raise AssertionError(
                    f"{program.args!r} ended with status {program.returncode}:\n{self.output()}")

    def write(self, name: Union[str, Path], text: str) -> Path:
        """Writes a file below the home directory."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def output(self) -> str:
        """All that the started programs have printed."""
        return Path(self._log.name).read_text(errors="replace")

    def setting(self, key: str) -> Optional[str]:
        """The stored value of a setting in GVariant's text form; None if it was never set."""
        keyfile = configparser.ConfigParser(interpolation=None)
        keyfile.read(self._keyfile)
        return keyfile.get(OBJECT_PATH[1:], key, fallback=None)

    def run(self, *command: Argument, check: bool = True) -> str:
        """Runs a command to its end, and gives its output."""
        done = subprocess.run([str(word) for word in command], env=self.env, text=True,
                              capture_output=True, timeout=TIMEOUT_S)
        if check and done.returncode != 0:
            self._check_programs()
            raise AssertionError(f"{command} failed: {done.stdout}{done.stderr}{self.output()}")
        return done.stdout.strip()

    def start(self, *command: Argument) -> subprocess.Popen[str]:
        """Starts a program that must not fail."""
        self._programs.append(
            self._spawn(command, env=self.env, stdout=self._log, stderr=self._log))
        return self._programs[-1]

    def launch(self, *arguments: Argument) -> Window:
        """Starts Heatline, and waits for its window."""
        return self.window(pid=self.start(self.program, *arguments).pid)

    def wait_for(self, condition: Callable[[], Optional[T]], what: str = "a condition") -> T:
        """The first true value of CONDITION."""
        deadline = time.monotonic() + TIMEOUT_S
        while not (result := condition()):
            self._check_programs()
            if time.monotonic() > deadline:
                raise AssertionError(f"Waited in vain for {what}. The windows are "
                                     f"{list(self.titles().values())}.\n{self.output()}")
            time.sleep(POLL_S)
        return result

    def settle(self) -> None:
        """Waits until nothing on the desktop works or wants to, however busy the machine is."""
        last, since = None, 0.0

        def at_rest() -> bool:
            nonlocal last, since
            activity = find_activity(self._watched)
            if activity is None or activity != last:
                last, since = activity, time.monotonic()
            return time.monotonic() - since >= REST_S

        self.wait_for(at_rest, "the desktop to come to rest")
        self._check_programs()

    def titles(self, pid: Optional[int] = None) -> dict[int, str]:
        """The titles of the visible windows, by id."""
        wanted = ("--pid", str(pid)) if pid else ("--name", ".")
        ids = self.run("xdotool", "search", "--onlyvisible", *wanted, check=False).split()
        titles = {int(id): self.run("xdotool", "getwindowname", id, check=False) for id in ids}
        return {id: title for id, title in titles.items() if title and title != "Openbox"}

    def window(self, title: str = "", pid: Optional[int] = None) -> Window:
        """Waits for a window whose title matches a regular expression."""
        def newest() -> int:
            return max((id for id, text in self.titles(pid).items() if re.search(title, text)),
                       default=0)

        id = self.wait_for(newest, f"a window titled {title!r}")
        # A sandboxed program's window names no process.
        self._watched.update(map(int, self.run("xdotool", "getwindowpid", id, check=False).split()))
        self.settle()
        return Window(self, id)

    def choose_file(self, path: Argument, title: str) -> None:
        """Completes the file chooser with that title, whether it opens or saves."""
        chooser = self.window(title)
        chooser.key("ctrl+l", "ctrl+a")
        chooser.type(str(path))
        chooser.key("Return")
        chooser.wait_until_closed()

    def drag_source(self, *paths: Argument) -> Window:
        """A small window in the corner, from which PATHS can be dragged once."""
        process = self.start("env", "ASAN_OPTIONS=detect_leaks=0",
                             self.build / "tests/desktop/drag-source", *paths)
        source = self.window(pid=process.pid)
        self.run("xdotool", "windowmove", source.id, 0, 0)
        self.settle()
        return source


class Window:
    """A top-level window. Positions are in pixels from its top left corner."""

    def __init__(self, desktop: Desktop, id: int) -> None:
        self.desktop = desktop
        self.id = id

    def _xdotool(self, *arguments: Argument) -> None:
        self.desktop.run("xdotool", *arguments)
        self.desktop.settle()

    def _focus(self) -> None:
        if self.desktop.run("xdotool", "getactivewindow", check=False) != str(self.id):
            self._xdotool("windowactivate", "--sync", self.id)

    def _call(self, method: str, action: str, *arguments: str) -> str:
        group, name = action.split(".", 1)
        path = OBJECT_PATH
        target = ("--session", "--dest", APP_ID, "--object-path")
        if group == "win":
            nodes = self.desktop.run("gdbus", "introspect", *target, path + "/window")
            path += "/window/" + max(re.findall(r"node (\d+)", nodes), key=int)
        return self.desktop.run("gdbus", "call", *target, path,
                                "--method", "org.gtk.Actions." + method, name, *arguments)

    def title(self) -> str:
        return self.desktop.run("xdotool", "getwindowname", self.id)

    def size(self) -> tuple[int, int]:
        geometry = self.desktop.run("xdotool", "getwindowgeometry", self.id)
        width, height = re.findall(r"(\d+)x(\d+)", geometry)[0]
        return int(width), int(height)

    def wait_for_title(self, pattern: str) -> None:
        self.desktop.wait_for(lambda: re.search(pattern, self.title()), f"the title {pattern!r}")
        self.desktop.settle()

    def wait_until_closed(self) -> None:
        self.desktop.wait_for(lambda: self.id not in self.desktop.titles(), "a window to close")
        self.desktop.settle()

    def key(self, *keys: str) -> None:
        """Presses keys as xdotool names them, such as "ctrl+e" or "Down"."""
        self._focus()
        for key in keys:
            self._xdotool("key", key)

    def type(self, text: str) -> None:
        self._focus()
        self._xdotool("type", "--", text)

    def enter_view(self) -> None:
        """Moves the focus from the function list, past the panel under it, into the view."""
        self.key("ctrl+l", "F6", "F6")

    def hover(self, x: int, y: int) -> None:
        self._xdotool("mousemove", "--window", self.id, x, y)

    def click(self, x: int, y: int, button: int = 1, count: int = 1) -> None:
        """Button 3 is the secondary one; 4 and 5 scroll up and down."""
        self.hover(x, y)
        self._xdotool("click", "--repeat", count, "--delay", 30, button)

    @contextlib.contextmanager
    def _dragging(self, start: tuple[int, int], target: Window,
                  end: tuple[int, int]) -> Iterator[None]:
        self.hover(*start)
        self._xdotool("mousedown", 1)
        # GTK starts a drag once the pointer has gone some way, and picks a target on later motion.
        self.hover(start[0] + 12, start[1])
        self.hover(start[0] + 24, start[1])
        target.hover(end[0] - 1, end[1])
        target.hover(*end)
        yield
        self._xdotool("mouseup", 1)

    def drag(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        with self._dragging(start, self, end):
            pass

    def holding(self, *paths: Argument,
                at: Optional[tuple[int, int]] = None) -> contextlib.AbstractContextManager[None]:
        """Holds files from another program over the window's middle, or over AT, and drops them
        when the block ends."""
        width, height = self.size()
        return self.desktop.drag_source(*paths)._dragging(
            (20, 20), self, at or (width // 2, height // 2))

    def drop(self, *paths: Argument, at: Optional[tuple[int, int]] = None) -> None:
        with self.holding(*paths, at=at):
            pass

    def activate(self, action: str, parameter: Optional[str] = None) -> None:
        """Activates "app.NAME", or "win.NAME" of the newest window, such as ("win.show-view",
        "'heat'"). Only an action of a GActionMap is on the bus: use the key of any other."""
        self._call("Activate", action, f"[<{parameter}>]" if parameter else "[]", "{}")
        self.desktop.settle()

    def is_enabled(self, action: str) -> bool:
        return self._call("Describe", action).startswith("((true")

    def state(self, action: str) -> Optional[str]:
        """An action's state in GVariant's text form."""
        found = re.search(r"\[<(.*)>\]", self._call("Describe", action))
        return found[1] if found else None

    def resize(self, width: int, height: int) -> None:
        self._xdotool("windowsize", self.id, width, height)

    def screenshot(self, path: Argument) -> None:
        """Saves the window as it is seen, with any popover or dialog over it."""
        self.desktop.settle()
        self.desktop.run("import", "-silent", "-screen", "-window", self.id, "+repage", "-strip",
                         path)

    def export_texts(self) -> list[str]:
        """The tooltips and labels of the view, from its export. A file chooser leaks."""
        path = self.desktop.home / "view.svg"
        path.unlink(missing_ok=True)
        self.key("ctrl+e")
        self.desktop.choose_file(path, "Export")
        self.desktop.wait_for(path.exists)
        self.desktop.settle()
        return ["".join(node.itertext()) for node in ElementTree.parse(path).iter()
                if node.tag.endswith(("}title", "}text"))]

    def quit(self) -> None:
        """Quits with Ctrl+Q and waits for a clean end, at which a sanitizer reports leaks."""
        self.key("ctrl+q")
        self.desktop.wait_for(
            lambda: all(program.poll() == 0 for program in self.desktop._programs), "the exit")
