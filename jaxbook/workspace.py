"""Copy the notebooks to a learner's working folder, without ever losing an edit.

Each copy's metadata holds `{"jaxbook": {"format": 2, "origin": digest, "metadata": digest}}`: those of its
cells' text, and of its tags and other metadata, as they were copied. So the file itself tells whether it
has been edited, and whether it is old.
"""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import nbformat

from .contents import CHAPTERS, Chapter
from .files import write_atomically

Outcome = Literal["copied", "repaired", "kept", "outdated", "unreadable", "replaced", "beside"]

_FORMAT = 2
# What Jupyter, VS Code and Colab write when a notebook is only opened or run.
_BY_RUNNING = {"execution", "ExecuteTime", "collapsed", "scrolled", "trusted", "vscode", "colab", "id"}
_BY_RUNNING |= {"outputId", "executionInfo", "language_info", "widgets", "jaxbook"}
_DEFAULTS = {"editable": True, "deletable": True, "slideshow": {"slide_type": ""}, "tags": [], "jupyter": {}}
# All that the notebooks and hand-outs of format 1 had. It kept no digest of them.
_FIRST_KEYS = {"alt", "contents", "exercise", "starter", "jupyter", "tags"}
_FIRST_TAGS = {"nbval-ignore-output"}


def copy_notebooks(folder: Path, update: bool = False) -> Iterator[tuple[Path, Outcome]]:
    """Copy the missing notebooks, with outputs cleared, and say what became of each.

    With `update`, an old notebook is replaced if it is unedited. If not, the new one is put beside it.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for chapter in CHAPTERS:
        yield _copy(chapter, folder, update)


def _copy(chapter: Chapter, folder: Path, update: bool) -> tuple[Path, Outcome]:
    notebook = nbformat.reads(chapter.read(), as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    digest = stamp(notebook)
    text = nbformat.writes(notebook) + "\n"

    for attempt in itertools.count():
        suffix = {0: "", 1: ".new"}.get(attempt, f".new{attempt}")
        path = folder / f"{chapter.stem}{suffix}.ipynb"
        if not os.path.lexists(path):
            write_atomically(path, text)
            return path, "beside" if attempt else "copied"
        if _is_empty(path):  # As after a crash or a full disk.
            write_atomically(path, text)
            return path, "repaired"
        origin, edited = read_stamp(path)
        if origin == digest:
            break
        if not update:
            if any(read_stamp(each)[0] == digest for each in folder.glob(f"{chapter.stem}.new*.ipynb")):
                break  # An update has put the current version beside it already.
            return path, "outdated" if _read(path) else "unreadable"
        if not edited and not path.is_symlink():
            write_atomically(path, text)
            return path, "beside" if attempt else "replaced"
    return path, "kept"


def stamp(notebook: Any) -> str:
    """Record the notebook's present cells as its origin, and return their digest."""
    notebook.metadata.jaxbook = {
        "format": _FORMAT,
        "origin": _digest(notebook.cells),
        "metadata": _hash(_settings(notebook)),
    }
    return notebook.metadata.jaxbook["origin"]


def _digest(cells: list[Any]) -> str:
    """Running a notebook does not change this, nor does the empty cell that JupyterLab adds at its end."""
    sources = [(cell["cell_type"], "".join(cell["source"])) for cell in cells]
    return _hash([pair for pair in sources if pair[1].strip()])


def _hash(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _settings(notebook: Any) -> list[dict[str, Any]]:
    """The metadata that a person chose: the notebook's, and then each cell's."""

    def chosen(metadata: dict[str, Any]) -> dict[str, Any]:
        view = {key: value for key, value in metadata.get("jupyter", {}).items() if key != "outputs_hidden"}
        entries = {**metadata, "jupyter": view}.items()
        return {
            k: v for k, v in entries if k not in _BY_RUNNING and (k not in _DEFAULTS or v != _DEFAULTS[k])
        }

    own = chosen(notebook["metadata"])
    own["kernelspec"] = own.get("kernelspec", {}).get("name")
    settings = [own]
    for cell in notebook["cells"]:
        each = chosen(cell.get("metadata", {}))
        if cell.get("attachments"):
            each["attachments"] = cell["attachments"]
        if each or "".join(cell["source"]).strip():
            settings.append(each)
    return settings


def read_stamp(path: Path) -> tuple[str | None, bool]:
    """The notebook's origin, and whether it is edited. Whatever cannot be understood counts as edited."""
    try:
        notebook = _read(path)
        record, (own, *cells) = notebook["metadata"]["jaxbook"], _settings(notebook)
        if record["format"] == 1:
            same = own == {"kernelspec": "python3"} and all(
                each.keys() <= _FIRST_KEYS and set(each.get("tags", ())) <= _FIRST_TAGS for each in cells
            )
        else:
            same = record["format"] == _FORMAT and record["metadata"] == _hash([own, *cells])
        return record["origin"], not same or record["origin"] != _digest(notebook["cells"])
    except (KeyError, TypeError, AttributeError):
        return None, True


def _read(path: Path) -> Any:
    """The notebook's JSON, or None if it is not one."""
    try:
        notebook = json.loads(path.read_bytes())
        return notebook if isinstance(notebook["cells"], list) else None
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None


def _is_empty(path: Path) -> bool:
    try:
        return path.is_file() and not path.is_symlink() and not path.read_bytes().strip(b" \t\r\n\0")
    except OSError:
        return False
