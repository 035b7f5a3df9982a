"""Profiles each Python process of a run with cProfile's core, and each thread by itself. Under
py-spy, it only waits for that to begin.

Python imports it as sitecustomize. It imports little, since what it imports costs the program
nothing later.
"""
from __future__ import annotations

import _lsprof  # type: ignore[import]
import _signal  # type: ignore[import]
import atexit
import marshal
import os
import sys
import threading
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

HERE = os.path.dirname(__file__)
PY_SPY_LOG = os.path.join(os.path.dirname(HERE), "py-spy.log")
# From Python 3.12 on, one profiler gets the events of all threads.
monitoring: Any = getattr(sys, "monitoring", None)
CALLBACKS = {
    "_pystart_callback": ("PY_START", "PY_RESUME", "PY_THROW"),
    "_pyreturn_callback": ("PY_RETURN", "PY_YIELD", "PY_UNWIND"),
    "_ccall_callback": ("CALL",),
    "_creturn_callback": ("C_RETURN", "C_RAISE"),
}


def label(code: Any) -> tuple[str, int, str]:
    if isinstance(code, str):
        return "~", 0, code
    file = "<frozen heatline>" if code.co_filename == __file__ else code.co_filename
    return file, code.co_firstlineno, code.co_name


class Recording:
    pid = 0
    is_saving = False
    signal = 0

    def begin(self) -> None:
        self.path = os.path.join(os.path.dirname(HERE), f"{os.getpid()}-{os.urandom(4).hex()}")
        # By function: its outermost calls, all its calls, self time, total time and callers.
        self.stats: dict[Any, list[Any]] = {}
        self.lock = threading.RLock()
        self.first: Any = _lsprof.Profiler()
        self.profilers = {threading.get_ident(): self.first}
        self.is_routed = False
        self.pid = os.getpid()
        try:
            with open(self.path + ".running", "wb") as mark:
                mark.write(os.fsencode(os.path.basename(sys.executable)))
        except OSError:  # The recording is over.
            self.profilers.clear()
            return
        self.first.enable()

    def begin_in_child(self) -> None:
        self.first.disable()
        self.begin()

    def add(self, profiler: Any) -> None:
        for entry in profiler.getstats():
            caller = label(entry.code)
            self.count(caller, entry)
            for call in entry.calls or ():
                callers = self.stats.setdefault(label(call.code), [0, 0, 0.0, 0.0, {}])[4]
                calls, outermost, own, total = callers.get(caller, (0, 0, 0.0, 0.0))
                callers[caller] = (calls + call.callcount,
                                   outermost + call.callcount - call.reccallcount,
                                   own + call.inlinetime, total + call.totaltime)

    def count(self, function: Any, entry: Any) -> None:
        row = self.stats.setdefault(function, [0, 0, 0.0, 0.0, {}])
        row[0] += entry.callcount - entry.reccallcount
        row[1] += entry.callcount
        row[2] += entry.inlinetime
        row[3] += entry.totaltime

    def save(self) -> None:
        self.is_saving = True
        if self.pid == os.getpid():  # Else it has not begun, or was forked behind Python's back.
            self.first.disable()
            self.write()
        self.is_saving = False
        if self.signal:
            _signal.signal(self.signal, _signal.SIG_DFL)
            os.kill(os.getpid(), self.signal)

    def end_by(self, signal: int, _: Any) -> None:
        """A pool terminates its workers just as they exit."""
        self.signal = signal
        if not self.is_saving:
            self.save()

    def write(self) -> None:
        with self.lock:
            profilers, self.profilers = list(self.profilers.values()), {}
            for profiler in profilers:
                # This ends the calls that are still open.
                if monitoring:
                    profiler.enable()
                profiler.disable()
            for profiler in profilers:
                self.add(profiler)
            if not profilers:
                return
            try:
                with open(self.path + ".running", "wb") as file:
                    marshal.dump({key: tuple(row) for key, row in self.stats.items()}, file)
                os.rename(self.path + ".running", self.path + ".prof")
            except OSError:
                pass

    def route(self, method: str) -> Callable[..., None]:
        def callback(*arguments: Any) -> None:
            profiler = self.profilers.get(threading.get_ident())
            if profiler is not None:
                getattr(profiler, method)(*arguments)
        return callback

    def expect_thread(self) -> None:
        if monitoring and self.profilers and not self.is_routed:
            self.is_routed = True
            for method, events in CALLBACKS.items():
                for event in events:
                    monitoring.register_callback(
                        monitoring.PROFILER_ID, getattr(monitoring.events, event),
                        self.route(method))

    def run_thread(self, run: Callable[[Any], None], thread: Any) -> None:
        profiler: Any = _lsprof.Profiler()
        if self.profilers:
            self.profilers[threading.get_ident()] = profiler
            if not monitoring:
                profiler.enable()
        try:
            run(thread)
        finally:
            if not monitoring:
                profiler.disable()
            with self.lock:
                if self.profilers.pop(threading.get_ident(), None) is profiler:
                    self.add(profiler)


def follow_threads(recording: Recording) -> None:
    thread_class: Any = threading.Thread
    start, bootstrap = thread_class.start, thread_class._bootstrap

    def start_thread(thread: Any) -> None:
        recording.expect_thread()
        start(thread)

    thread_class.start = start_thread
    thread_class._bootstrap = lambda thread: recording.run_thread(bootstrap, thread)


def save_before(recording: Recording, name: str) -> None:
    leave = getattr(os, name)

    def save_and_leave(*arguments: Any, **options: Any) -> None:
        recording.save()
        try:
            leave(*arguments, **options)
        finally:  # It failed.
            recording.begin()

    setattr(os, name, save_and_leave)


def import_hidden_namesake() -> None:
    this = sys.modules.pop(__name__)
    sys.path[:] = [folder for folder in sys.path if folder != HERE]
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


def wait_for_py_spy() -> None:
    """It takes longer to find a process than a short script takes to run."""
    deadline = time.monotonic() + 2
    while os.path.getsize(PY_SPY_LOG) == 0 and time.monotonic() < deadline:
        time.sleep(0.005)


def main() -> None:
    import_hidden_namesake()
    if os.path.exists(PY_SPY_LOG):
        wait_for_py_spy()
        return
    recording = Recording()
    follow_threads(recording)
    for name in "_exit", "execv", "execve":
        save_before(recording, name)
    for signal in _signal.SIGTERM, _signal.SIGHUP:
        if _signal.getsignal(signal) == _signal.SIG_DFL:
            _signal.signal(signal, recording.end_by)
    atexit.register(recording.save)
    os.register_at_fork(after_in_child=recording.begin_in_child)
    recording.begin()


main()
