"""Check answers in a separate process, so that one that hangs or crashes costs only itself.

This guards against accidents. It is no sandbox: the code runs with the user's own rights.
"""

import functools
import multiprocessing
import os
import sys
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, Self

import jax

from ..commands import jaxbook_command
from .catalogue import find_exercise
from .loader import AnswerFile
from .result import Result
from .runner import check


class Worker:
    """A process that checks one answer at a time. It starts when needed, and again after a loss."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._running: tuple[BaseProcess, Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def check(self, path: Path, name: str) -> Result:
        """The result for one answer in one file."""
        pipe = self._running[1] if self._running else self._start()
        try:
            pipe.send((path.resolve(), name))
            if pipe.poll(self._timeout):
                return pipe.recv()
            message = (
                f"`{name}` hangs: it was stopped after {self._timeout:g} s. Is there a loop that never "
                "ends, in it or in code that it depends on? If it is only slow, raise --timeout."
            )
        except (EOFError, OSError):
            message = f"Python stopped while it checked `{name}`. Did it run out of memory, or exit?"
        self._stop()
        return Result(name, "failed", message)

    def _start(self) -> Any:
        context = multiprocessing.get_context("spawn")  # JAX does not survive a fork.
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        process.start()
        theirs.close()
        self._running = process, ours
        try:
            ours.recv()  # Importing JAX does not count against the first answer's time.
        except EOFError:
            raise ChildProcessError(
                f"JAX did not start. To see why, run: {jaxbook_command('info')}"
            ) from None
        return ours

    def _stop(self) -> None:
        if self._running:
            process, pipe = self._running
            process.kill()
            process.join()
            pipe.close()
            self._running = None


def _serve(pipe: Connection) -> None:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    os.environ["MPLBACKEND"] = "agg"  # An answer that plots must not wait on a window.
    with open(os.devnull, "w") as nowhere:
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    jax.devices()
    pipe.send("ready")
    search_path = list(sys.path)
    current: Path | None = None
    while True:
        path, name = pipe.recv()
        if path != current:
            if current:
                _forget_modules_in(current.parent)
            current, answers = path, AnswerFile(path, checker=functools.partial(check, timeout=None))
            os.chdir(path.parent)
            sys.path[:] = [*search_path, str(path.parent)]
        pipe.send(answers.check(find_exercise(name)))


def _forget_modules_in(folder: Path) -> None:
    """Two folders may each have their own `helpers.py`."""
    for name, module in list(sys.modules.items()):
        if Path(getattr(module, "__dict__", {}).get("__file__") or "").parent == folder:
            del sys.modules[name]
