"""Run a generator in a second Python process, and kill that process at a chosen point."""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import cloudpickle
import jax

from .._shared.arguments import as_count

# These change a run's numbers, and a new process would not inherit them.
_SETTINGS = (
    "jax_default_matmul_precision",
    "jax_default_prng_impl",
    "jax_enable_x64",
    "jax_num_cpu_devices",
    "jax_platforms",
    "jax_threefry_partitionable",
)


def run_and_kill(
    run: Callable[..., Iterable[Any]], *args: Any, after: int, timeout: float = 600
) -> list[Any]:
    """The first `after` items that `run(*args)` yields in a new process, which is then killed.

    The process waits at its last `yield` to be killed, so the result does not depend on the machine's speed.
    It gets no chance to clean up: no `finally` runs, and no `with` block is closed.

    `run` may be defined in a notebook. It is copied by cloudpickle, with the global values that it uses.
    Raises RuntimeError, with the end of the process's output, if the run fails or ends too soon, and
    TimeoutError if it takes more than `timeout` seconds.

    >>> def squares(start):
    ...     yield from (n * n for n in range(start, 100))
    >>> run_and_kill(squares, 2, after=3)
    [4, 9, 16]
    """
    if not callable(run):
        raise TypeError(
            f"Expected a function, got a {type(run).__name__}. Pass the function and its arguments "
            "separately, as in run_and_kill(train, folder, after=10)."
        )
    after = as_count("after", after, least=1)
    if not timeout > 0:
        raise ValueError(f"timeout must be a positive number of seconds, got {timeout!r}.")
    try:
        job = cloudpickle.dumps((run, args, after))
    except (TypeError, pickle.PicklingError) as error:
        raise TypeError(
            f"The run cannot be copied to another process: {error}. Make open files, iterators, "
            "checkpointers and meshes inside the function, and not in global variables or arguments."
        ) from error

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        settings = {setting: jax.config.values[setting] for setting in _SETTINGS}
        (folder / "job").write_bytes(pickle.dumps((sys.path, settings)) + job)
        # -P keeps this package's own modules from hiding the user's.
        command = [sys.executable, "-P", "-u", str(Path(__file__).with_name("_child.py")), name]
        # By default, each process would ask for most of a GPU's memory.
        env = os.environ | {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
        with (
            (folder / "output").open("wb") as output,
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=output, env=env) as child,
        ):
            try:
                _wait_for_items(child, folder, timeout)
            finally:
                child.kill()
        return pickle.loads((folder / "items").read_bytes())


def _wait_for_items(child: subprocess.Popen[bytes], folder: Path, timeout: float) -> None:
    """Watch for a file, since reading a pipe could block for ever."""
    deadline = time.monotonic() + timeout
    while not (folder / "items").exists():
        if (code := child.poll()) is not None:
            raise RuntimeError(f"The run ended, with exit code {code}, before it was killed.{_tail(folder)}")
        if time.monotonic() > deadline:
            raise TimeoutError(
                f"The run had not yielded enough items after {timeout:g} seconds. "
                f"If it is only slow, raise `timeout`.{_tail(folder)}"
            )
        time.sleep(0.05)


def _tail(folder: Path) -> str:
    lines = (folder / "output").read_text(encoding="utf-8", errors="replace").splitlines()
    return "\n".join([" Its output ends:\n", *lines[-30:]]) if lines else ""
