"""What a run does beyond Python's objects: files, programs, connections, threads, printing and logs."""

import contextlib
import functools
import itertools
import logging
import os
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

from .. import versions
from ..watching.events import call_user_function

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_EFFECTS = {
    **dict.fromkeys(
        ("open", "os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.truncate", "os.link", "os.symlink"),
        "writes to a file",
    ),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.posix_spawn", "os.fork"), "starts a program"),
    **dict.fromkeys(("socket.connect", "socket.sendto", "sqlite3.connect"), "opens a connection"),
    **dict.fromkeys(("os.putenv", "os.unsetenv", "os.chdir"), "changes the environment"),
    "builtins.input": "asks for input",
}
_listeners: list[Callable[[str, tuple[Any, ...]], None]] = []


@functools.cache
def _listen() -> None:
    """Python cannot remove an audit hook, so there is one, and it is idle between runs."""

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if _listeners and event in _EFFECTS:
            _listeners[-1](event, args)

    sys.addaudithook(hook)


class Outside:
    """Tells the run's effects from those of the threads that were there before it."""

    def __init__(self) -> None:
        self.effect = ""
        """The first thing that the run did, or tried to do, that cannot be undone."""
        # The threads on which JAX calls callbacks are not Python's, and are listed as "Dummy".
        others = (each for each in threading.enumerate() if not each.name.startswith("Dummy-"))
        self._others = {each.ident for each in others} - {threading.get_ident()}

    def _is_ours(self) -> bool:
        return threading.get_ident() not in self._others

    @contextlib.contextmanager
    def watched(self, thread_started: Callable[[threading.Thread], None], refuse: bool) -> Iterator[None]:
        """Note the run's effects. With `refuse`, each is stopped before it happens."""

        def listener(event: str, args: tuple[Any, ...]) -> None:
            if self._is_ours() and (event != "open" or args[2] & _WRITING) and not _is_housekeeping():
                self.effect = self.effect or _EFFECTS[event]
                if refuse:
                    raise PermissionError(f"The function {self.effect}, and `diagnose` does not repeat that.")

        start = threading.Thread.start

        def start_noted(thread: threading.Thread) -> None:  # Python 3.11 has no audit event for this.
            thread_started(thread)
            start(thread)

        _listen()
        _listeners.append(listener)
        try:
            with mock.patch.object(threading.Thread, "start", start_noted):
                yield
        finally:
            _listeners.remove(listener)

    @contextlib.contextmanager
    def muted(self) -> Iterator[None]:
        """Drop what the run prints and logs. Other threads are still heard."""
        handle = logging.Logger.handle

        def handle_others(logger: logging.Logger, record: logging.LogRecord) -> None:
            if not self._is_ours():
                handle(logger, record)

        with (
            contextlib.redirect_stdout(_Muted(sys.stdout, self._is_ours)),  # type: ignore[type-var]
            contextlib.redirect_stderr(_Muted(sys.stderr, self._is_ours)),  # type: ignore[type-var]
            mock.patch.object(logging.Logger, "handle", handle_others),
        ):
            yield

    @contextlib.contextmanager
    def collecting_warnings(self, collect: Callable[[str], Any]) -> Iterator[None]:
        """Hand over every warning of the run. Unlike `catch_warnings`, this keeps filters set meanwhile."""
        show = warnings.showwarning

        def showwarning(message: Any, *args: Any, **kwargs: Any) -> None:
            collect(str(message)) if self._is_ours() else show(message, *args, **kwargs)

        warnings.filterwarnings("always", "(?#diagnose)")
        ours = warnings.filters[0]
        try:
            with mock.patch.object(warnings, "showwarning", showwarning):
                yield
        finally:
            with contextlib.suppress(ValueError):
                warnings.filters.remove(ours)  # type: ignore[attr-defined]


def _is_housekeeping() -> bool:
    """Whether Python is importing a module, or JAX is storing a compiled program."""
    codes = (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe()))
    return any(
        code.co_filename.startswith("<frozen importlib") or versions.is_compiler(code)
        for code in itertools.takewhile(lambda code: code is not call_user_function.__code__, codes)
    )


class _Muted:
    def __init__(self, stream: Any, is_muted: Callable[[], bool]) -> None:
        self._stream, self._is_muted = stream, is_muted

    def write(self, text: str) -> int:
        return len(text) if self._is_muted() else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
