"""The first process in a sandbox. It imports JAX once, and forks and watches a process for each job.

It runs none of a student's code. It must never compute with JAX: a fork after that deadlocks.
"""

import contextlib
import ctypes
import gc
import importlib
import os
import select
import shutil
import signal
import socket
import sys
import tempfile
import time
from typing import Any

import psutil

from . import job
from .channel import Channel
from .confinement import confine

_POLL = 0.25
_MOST_PROCESSES = 16
_PR_SET_CHILD_SUBREAPER = 36


def main(control: Channel) -> None:
    """Serve jobs until the grader closes the connection, or dies."""
    settings = control.receive()
    if sys.platform == "linux":
        # Orphans come here, to be found and killed.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        os.sched_setaffinity(0, settings["cores"])
    _prepare_for_forks(settings["preload"])
    control.send("ready")
    while descriptors := socket.recv_fds(control.connection, 1, 1)[1]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            ending = _run(descriptors[0], scratch, control, settings)
        if settings["isolated"]:  # What one answer leaves on the small disk would crowd out the next.
            _empty(tempfile.gettempdir())
        control.send(ending)


def _prepare_for_forks(modules: list[str]) -> None:
    """Do once what each job would do again as JAX starts."""
    for module in [*modules, "jaxlib.mlir.dialects.mhlo"]:
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    gc.freeze()  # Otherwise each fork's first collection copies every page.
    gc.set_threshold(20_000)


def _run(descriptor: int, scratch: str, control: Channel, settings: dict[str, Any]) -> str:
    gone, alive = os.pipe()
    if not (pid := os.fork()):
        try:
            control.close()
            confine(scratch, settings)
            if not settings["fork"]:
                for each in (descriptor, alive):
                    os.set_inheritable(each, True)
                os.execv(sys.executable, [sys.executable, "-P", "-m", job.__name__, str(descriptor)])
            job.serve(descriptor)
        finally:
            os._exit(1)
    os.close(descriptor)
    os.close(alive)
    try:
        return _watch(pid, gone, control, settings)
    finally:
        os.close(gone)
        _kill_all(pid)


def _watch(pid: int, gone: int, control: Channel, settings: dict[str, Any]) -> str:
    """How the job ended. Time spent computing or asleep counts, and time spent waiting for a core not."""
    limit, used, asleep = settings["timeout"], 0.0, 0.0
    while True:
        ready = select.select([gone, control.connection.fileno()], [], [], _POLL)[0]
        if control.connection.fileno() in ready:
            return "abandoned"
        deadline = time.monotonic() + _POLL * bool(ready)
        while not (ended := os.wait4(pid, os.WNOHANG))[0] and time.monotonic() < deadline:
            time.sleep(0.002)  # The pipe closes a moment before the process is gone.
        if ended[0]:
            _, status, usage = ended
            return "time" if usage.ru_utime + usage.ru_stime > limit else "crash" if status else "done"
        before, (count, used, memory, running) = used, _measure()
        asleep += _POLL * (used == before and not running)
        exceeded = {
            "time": used > limit,
            "asleep": asleep > limit + 10,
            "memory": memory > settings["memory"] * 2**20,
            "processes": count > _MOST_PROCESSES,
        }
        if any(exceeded.values()):
            return max(exceeded, key=exceeded.__getitem__)


def _measure() -> tuple[int, float, int, bool]:
    """Of all descendants: their number, CPU seconds and resident bytes, and whether any wants a core."""
    processes = psutil.Process().children(recursive=True)
    seconds, memory, running = 0.0, 0, False
    for process in processes[: _MOST_PROCESSES + 1]:
        with contextlib.suppress(psutil.Error), process.oneshot():
            seconds += sum(process.cpu_times()[:4])
            memory += process.memory_info().rss
            running |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return len(processes), seconds, memory, running


def _kill_all(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)  # Only SIGKILL stops a compiled loop.
    with contextlib.suppress(ChildProcessError):  # Raised when no child is left.
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for process in psutil.Process().children(recursive=True):
                    with contextlib.suppress(psutil.Error):
                        process.kill()
                time.sleep(0.002)


def _empty(folder: str) -> None:
    for entry in os.scandir(folder):
        with contextlib.suppress(OSError):
            shutil.rmtree(entry) if entry.is_dir(follow_symlinks=False) else os.unlink(entry)


if __name__ == "__main__":
    with contextlib.suppress(EOFError, ConnectionError):
        main(Channel(socket.socket(fileno=int(sys.argv[1]))))
    os._exit(0)  # Unloading JAX in good order takes a fifth of a second.
