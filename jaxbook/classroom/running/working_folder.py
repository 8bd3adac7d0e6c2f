"""Lay out a job's folder and import path as the student had them."""

import ast
import contextlib
import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any


def enter_submission(task: dict[str, Any]) -> None:
    """As in Jupyter, the student's modules come after Python's own, and before installed ones."""
    work = Path.cwd() / "work"
    shutil.copytree(task["inbox"], work, ignore=shutil.ignore_patterns("*.ipynb"))
    os.chdir((work / task["file"]).parent)
    library = sysconfig.get_path("stdlib")
    standard = [entry for entry in sys.path if entry.startswith(library) and not entry.endswith("-packages")]
    added = sorted({str(path.parent) for path in work.rglob("*.py")})  # For `sys.path.append("src")`.
    sys.path[:] = dict.fromkeys([*standard, os.getcwd(), *sys.path, *added])


def write_files(cells: dict[str, str]) -> None:
    """Make the modules that `%%writefile` made, since they are seldom handed in."""
    for cell in cells.values():
        if cell.startswith("get_ipython().run_cell_magic('writefile', "):
            with contextlib.suppress(SyntaxError, ValueError, OSError):
                _, name, text = ast.literal_eval(cell.partition("run_cell_magic")[2])
                if re.fullmatch(r"\w+\.py", name):
                    Path(name).write_text(text, encoding="utf-8")
