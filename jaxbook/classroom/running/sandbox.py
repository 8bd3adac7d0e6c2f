"""The grader's end of a sandbox: start it, give it jobs, and leave no process behind."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psutil

from ..collecting.uploads import LARGEST_UPLOAD
from ..refusal import Refusal
from . import isolation
from .channel import Channel

_MOST_CORES = 4  # XLA starts threads for each core that it sees, and they count against the memory limit.
_PATIENCE = 600


class _DidNotStart(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The process for students' code did not start: {cause}")
        self.cause = cause


class Stopped(Exception):
    """The run was interrupted, so the job has no result."""


@dataclass(frozen=True)
class Limits:
    """What one question may use."""

    timeout: float
    """CPU seconds for each try."""
    memory: float
    """Megabytes."""
    wall: float
    """Seconds on the clock for all its tries."""

    @classmethod
    def for_timeout(cls, timeout: float, memory: float) -> "Limits":
        """With time on the clock that only a machine too busy to use would need."""
        return cls(timeout, memory, 10 * timeout + 120)


class Sandbox:
    """Runs one job at a time, each in a new process. Only `stop` may be called from another thread."""

    fork = sys.platform == "linux"
    """Whether a job keeps the supervisor's JAX. On macOS that is not safe, and it imports its own."""

    def __init__(
        self,
        limits: Limits,
        isolated: bool,
        private: Sequence[Path],
        preload: Sequence[str],
        cores: Sequence[int] = (),
    ) -> None:
        self.limits, self.isolated = limits, isolated
        self._private, self._preload, self._cores = private, preload, cores or usable_cores()
        self._user = None if isolated else isolation.unprivileged_user()
        self._home = tempfile.TemporaryDirectory(prefix="jaxbook-", ignore_cleanup_errors=True)
        self.inbox = Path(self._home.name, "inbox")
        """Where the grader puts the files of the present submission."""
        self.paths: dict[str, Any] = {
            "inbox": isolation.INBOX if isolated else str(self.inbox),
            "private": [] if isolated else isolation.forbidden(private),
        }
        """Where a job finds the inbox, and what it is to keep itself from opening."""
        if self._user:
            os.chmod(self._home.name, 0o711)
        self._running: tuple[subprocess.Popen[bytes], Channel] | None = None
        self._channels: list[Channel] = []
        self._stopped = False
        self.clear()

    def clear(self) -> None:
        """Make ready for another student. With isolation, nothing of the last one's sandbox remains."""
        if self.isolated:
            self._end()
        shutil.rmtree(self.inbox, ignore_errors=True)
        self.inbox.mkdir(parents=True, exist_ok=True)

    def run(self, task: dict[str, Any], hear: Callable[[Any, Channel], None], seconds: float) -> str:
        """Do one job, passing each of its messages to `hear`, and return how it ended."""
        control = self.start()
        ours, theirs = socket.socketpair()
        channel = Channel(ours)
        self._channels = [control, channel]
        endings: list[str] = []

        def await_ending() -> None:
            began = time.monotonic()
            try:
                control.connection.settimeout(max(seconds, 0.001))
                endings.append(control.receive())
            except EOFError:
                endings.append("wall" if time.monotonic() - began >= seconds else "lost")
                channel.interrupt()  # What outlived the supervisor may hold the other end open.

        waiter = threading.Thread(target=await_ending)
        waiter.start()
        with contextlib.suppress(EOFError, OSError), contextlib.closing(channel):
            with theirs:
                socket.send_fds(control.connection, [b"."], [theirs.fileno()])
            channel.send(task)
            while True:
                hear(channel.receive(), channel)
        waiter.join()
        if endings[0] in ("wall", "lost"):
            self._end()
        if self._stopped:
            raise Stopped
        return "crash" if endings[0] == "lost" else endings[0]

    def start(self) -> Channel:
        """The connection to a supervisor that is ready. Starting one is charged to no student."""
        if self._stopped:
            raise Stopped
        if self._running and self._running[0].poll() is None:
            return self._running[1]
        self._end()
        ours, theirs = socket.socketpair()
        command = [sys.executable, "-P", "-m", f"{__package__}.supervisor", str(theirs.fileno())]
        scratch = isolation.SCRATCH if self.isolated else self._home.name
        with theirs, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(
                isolation.bubblewrap(self.inbox, self._private) + command if self.isolated else command,
                env=isolation.environment(scratch) | {"JAXBOOK_SANDBOX": self._home.name},
                cwd=self._home.name,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
            control = Channel(ours)
            self._running, self._channels = (process, control), [control]
            theirs.close()
            try:
                ours.settimeout(_PATIENCE)
                control.send(self._settings())
                control.receive()
            except (EOFError, OSError):
                self._end()
                if self._stopped:
                    raise Stopped from None
                errors.seek(0)
                cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise _DidNotStart(cause or "it was killed.") from None
        return control

    def stop(self) -> None:
        """Make the present job, and any later one, raise Stopped."""
        self._stopped = True
        for channel in self._channels:
            channel.interrupt()

    def close(self) -> None:
        """Kill whatever runs, and delete the files."""
        self._end()
        with contextlib.suppress(RecursionError):  # Students' code can nest folders without end.
            self._home.cleanup()

    def _settings(self) -> dict[str, Any]:
        return asdict(self.limits) | {
            "cores": self._cores[:_MOST_CORES],
            "fork": self.fork,
            "isolated": self.isolated,
            "largest_file": LARGEST_UPLOAD,
            "preload": self._preload,
            "user": self._user,
        }

    def _end(self) -> None:
        if not self._running:
            return
        (process, control), self._running = self._running, None
        control.close()  # The supervisor then kills its descendants, and exits.
        with contextlib.suppress(subprocess.TimeoutExpired):
            if process.wait(5) == 0:
                return
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        # Without isolation, students' code can kill its supervisor. Its processes still bear the mark.
        for _ in range(20):
            marked = [
                each
                for each in psutil.process_iter(["environ"])
                if (each.info["environ"] or {}).get("JAXBOOK_SANDBOX") == self._home.name
            ]
            if not marked:
                break
            for each in marked:
                with contextlib.suppress(psutil.Error):
                    each.kill()
            time.sleep(0.05)


def usable_cores() -> list[int]:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def why_not_isolated(private: Sequence[Path]) -> str:
    """Nothing if a sandbox starts inside bubblewrap here, and otherwise the reason."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    with contextlib.closing(Sandbox(Limits(1, 512, 1), True, private, [])) as sandbox:
        try:
            sandbox.start()
        except _DidNotStart as refusal:
            return f"bubblewrap does not work here ({refusal.cause})"
    return ""
