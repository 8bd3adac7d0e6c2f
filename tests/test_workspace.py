import json
import os
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from jaxbook.contents import CHAPTERS, Chapter
from jaxbook.workspace import copy_notebooks

pytestmark = pytest.mark.once

FIRST = CHAPTERS[0]


@pytest.fixture
def folder(tmp_path):
    assert {outcome for _, outcome in copy_notebooks(tmp_path)} == {"copied"}
    return tmp_path


@pytest.fixture
def publish(monkeypatch):
    """Make a new edition of the book, in which every notebook ends with this text."""
    original = Chapter.read

    def publish(text):
        def read(chapter):
            notebook = nbformat.reads(original(chapter), as_version=4)
            notebook.cells.append(new_markdown_cell(text))
            return nbformat.writes(notebook)

        monkeypatch.setattr(Chapter, "read", read)

    return publish


def append(path, cell):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(cell)
    nbformat.write(notebook, path)


def copy(folder, update):
    return {path.name: outcome for path, outcome in copy_notebooks(folder, update)}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_copies_are_valid_and_have_no_outputs(folder):
    for chapter in CHAPTERS:
        notebook = nbformat.read(folder / chapter.filename, as_version=4)
        nbformat.validate(notebook)
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


def test_nothing_changes_without_update_or_without_a_new_edition(folder, publish):
    append(folder / FIRST.filename, new_code_cell("mine = 1"))
    before = contents(folder)
    assert set(copy(folder, update=True).values()) == {"kept"}
    publish("Second edition.")
    assert set(copy(folder, update=False).values()) == {"outdated"}
    assert contents(folder) == before


def test_update_replaces_a_notebook_that_was_only_run(folder, publish):
    append(folder / FIRST.filename, new_code_cell("", outputs=[new_output("stream", text="ran")]))
    publish("Second edition.")
    assert set(copy(folder, update=True).values()) == {"replaced"}
    assert all(b"Second edition." in content for content in contents(folder).values())


def test_update_never_touches_an_edit_even_in_an_earlier_new_version(folder, publish):
    mine, beside = folder / FIRST.filename, folder / f"{FIRST.stem}.new.ipynb"
    append(mine, new_markdown_cell("My note."))
    publish("Second edition.")
    assert copy(folder, update=True)[beside.name] == "beside"
    assert copy(folder, update=True)[beside.name] == "kept"
    assert copy(folder, update=False)[mine.name] == "kept"

    append(beside, new_code_cell("mine = 2"))
    before = mine.read_bytes(), beside.read_bytes()
    publish("Third edition.")
    assert copy(folder, update=True)[f"{FIRST.stem}.new2.ipynb"] == "beside"
    assert (mine.read_bytes(), beside.read_bytes()) == before


@pytest.mark.parametrize(
    "content",
    [b"[" * 10**5, b'{"cells": [', b"[]", b'{"cells": [], "metadata": {}}', b"\xff\xfe\x00"],
    ids=range(5),
)
def test_a_file_that_is_not_understood_is_kept(folder, content):
    (folder / FIRST.filename).write_bytes(content)
    assert copy(folder, update=False)[FIRST.filename] == (
        "outdated" if b"metadata" in content else "unreadable"
    )
    assert copy(folder, update=True)[f"{FIRST.stem}.new.ipynb"] == "beside"
    assert (folder / FIRST.filename).read_bytes() == content


def test_a_deleted_notebook_comes_back(folder):
    (folder / FIRST.filename).unlink()
    assert copy(folder, update=False)[FIRST.filename] == "copied"


@pytest.mark.parametrize(
    ("update", "content"), [(False, b""), (True, b""), (False, b"\n"), (False, bytes(99))]
)
def test_an_empty_file_is_repaired(folder, update, content):
    before = contents(folder)
    (folder / FIRST.filename).write_bytes(content)
    assert copy(folder, update)[FIRST.filename] == "repaired"
    assert contents(folder) == before


def test_a_kill_while_writing_leaves_no_half_notebook(tmp_path):
    script = (
        "import os, sys; from jaxbook.cli import main; os.fsync = lambda _: os._exit(9); main(sys.argv[1:])"
    )
    assert subprocess.run([sys.executable, "-c", script, "init", tmp_path]).returncode == 9
    assert not list(tmp_path.glob("*.ipynb"))


def as_run(notebook):
    notebook["metadata"]["kernelspec"]["display_name"] = "Python 3 (ipykernel)"
    notebook["metadata"]["language_info"]["version"] = "3.12.1"
    for cell in notebook["cells"]:
        usual = {"editable": True, "slideshow": {"slide_type": ""}, "tags": [], "execution": {"at": "noon"}}
        cell["metadata"] = usual | cell["metadata"] | {"scrolled": True}


CHANGES = {
    "only run": as_run,
    "tag": lambda notebook: notebook["cells"][1]["metadata"].update(tags=["to-revise"]),
    "slide": lambda notebook: notebook["cells"][0]["metadata"].update(slideshow={"slide_type": "slide"}),
    "author": lambda notebook: notebook["metadata"].update(authors=[{"name": "Ada"}]),
    "kernel": lambda notebook: notebook["metadata"]["kernelspec"].update(name="mine"),
    "attachment": lambda notebook: notebook["cells"][0].update(attachments={"a.png": {"image/png": ""}}),
}


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("change", CHANGES)
def test_changed_metadata_is_an_edit_in_either_format(tmp_path, monkeypatch, publish, change, version):
    monkeypatch.setattr("jaxbook.workspace.CHAPTERS", [FIRST])
    copy(tmp_path, update=False)
    notebook = json.loads((tmp_path / FIRST.filename).read_bytes())
    if version == 1:
        notebook["metadata"]["jaxbook"] = {"format": 1, "origin": notebook["metadata"]["jaxbook"]["origin"]}
    CHANGES[change](notebook)
    (tmp_path / FIRST.filename).write_text(json.dumps(notebook))
    publish("Second edition.")
    assert list(copy(tmp_path, update=True).values()) == ["replaced" if change == "only run" else "beside"]


@pytest.mark.skipif(os.name != "posix", reason="It runs the command in sh.")
def test_the_suggested_command_works_as_printed(tmp_path):
    folder = tmp_path / "Ada's work (new)"
    folder.mkdir()
    (folder / FIRST.filename).write_text("{")
    init = [sys.executable, "-m", "jaxbook", "init", folder.name]
    said = subprocess.run(init, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    command = said.splitlines()[-1].partition(": ")[2]
    subprocess.run(command, shell=True, cwd="/", env={"PATH": os.defpath}, check=True)
    assert (folder / f"{FIRST.stem}.new.ipynb").exists()
