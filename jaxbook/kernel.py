"""Execute notebooks in the environment that jaxbook is installed in."""

import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import zmq
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from .extras import MissingLibrary

# Without encryption, every kernel starts with a warning about eavesdropping.
ENCRYPTION = "auto" if zmq.has("curve") else "disabled"

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}

_CELL_TIMEOUT = 600
_ANSI = re.compile(r"\x1b\[[0-9;]*m")


class NotebookError(Exception):
    """A notebook stopped early. The message is one sentence, and `details` has the traceback."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details


@contextmanager
def own_kernel() -> Iterator[None]:
    """Make Jupyter's `python3` kernel mean this interpreter, whatever else the user has registered."""
    spec = {
        "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "display_name": "Python 3 (jaxbook)",
        "language": "python",
        "metadata": {"debugger": True, "supported_encryption": ["curve"]},
        "env": {
            # By default the first notebook to start takes three quarters of a GPU's memory.
            "XLA_PYTHON_CLIENT_PREALLOCATE": os.environ.get("XLA_PYTHON_CLIENT_PREALLOCATE", "false"),
        },
    }
    before = os.environ.get("JUPYTER_PATH")
    with tempfile.TemporaryDirectory(prefix="jaxbook-kernel-") as folder:
        home = Path(folder, "kernels", "python3")
        home.mkdir(parents=True)
        (home / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [folder, before]))
        try:
            yield
        finally:
            if before is None:
                del os.environ["JUPYTER_PATH"]
            else:
                os.environ["JUPYTER_PATH"] = before


def execute(notebook: NotebookNode, on_cell: Callable[[], None] = lambda: None) -> None:
    """Run every cell in a scratch folder, keeping the outputs. `on_cell` is called as each starts."""
    reached = 0

    def starting(cell_index: int, **_: Any) -> None:
        nonlocal reached
        reached = cell_index + 1
        on_cell()

    with own_kernel(), tempfile.TemporaryDirectory(prefix="jaxbook-run-") as folder:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            config=Config(KernelManager={"transport_encryption": ENCRYPTION}),
            timeout=_CELL_TIMEOUT,
            record_timing=False,
            coalesce_streams=True,
            on_cell_start=starting,
            resources={"metadata": {"path": folder}},
        )
        try:
            client.execute()
        except CellExecutionError as error:
            summary = f"{error.ename}: {error.evalue}"
            if error.ename != MissingLibrary.__name__:  # Its last line is the command to run.
                summary = summary.splitlines()[0]
            raise NotebookError(f"cell {reached} raised {summary}", _ANSI.sub("", str(error))) from None
        except CellTimeoutError:
            raise NotebookError(f"cell {reached} was still running after {_CELL_TIMEOUT} s.") from None
        except DeadKernelError:
            raise NotebookError(f"the kernel died in cell {reached}, perhaps for lack of memory.") from None
