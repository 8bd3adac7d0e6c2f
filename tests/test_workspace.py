import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from jaxbook.contents import CHAPTERS, Chapter
from jaxbook.workspace import copy_notebooks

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

    append(beside, new_code_cell("mine = 2"))
    before = mine.read_bytes(), beside.read_bytes()
    publish("Third edition.")
    assert copy(folder, update=True)[f"{FIRST.stem}.new2.ipynb"] == "beside"
    assert (mine.read_bytes(), beside.read_bytes()) == before


@pytest.mark.parametrize(
    "content", [b"", b'{"cells": [', b"[]", b'{"cells": [], "metadata": {}}', b"\xff\xfe\x00"]
)
def test_a_file_that_is_not_understood_is_kept(folder, content):
    (folder / FIRST.filename).write_bytes(content)
    assert copy(folder, update=True)[f"{FIRST.stem}.new.ipynb"] == "beside"
    assert (folder / FIRST.filename).read_bytes() == content


def test_a_deleted_notebook_comes_back(folder):
    (folder / FIRST.filename).unlink()
    assert copy(folder, update=False)[FIRST.filename] == "copied"
