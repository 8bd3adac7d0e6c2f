"""Turn a chapter's lesson.md into the cells of its notebook."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator

import jupytext
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from jaxbook.checking import book_exercise
from jaxbook.contents import EXERCISE_MARKER, Chapter
from jaxbook.kernel import METADATA
from tools.tables import chapter_table

_CONTENTS_MARKER = "```{chapters}\n```"
_OPTIONS = ("alt", "tags", "varies")


class LessonError(Exception):
    """The lesson cannot be made into a notebook. The message says what to change."""


def read_lesson(chapter: Chapter) -> tuple[NotebookNode, set[str]]:
    """The unexecuted notebook, and the ids of the cells whose output differs from run to run."""
    _require_files(chapter)
    text = (chapter.folder / "lesson.md").read_text(encoding="utf-8-sig")
    if text.count("\n```{exercise}") > len(chapter.exercise_names):
        raise LessonError("An exercise's marker has no closing line of ``` straight below it.")
    if EXERCISE_MARKER.search(text.partition("\n## ")[0]):
        raise LessonError("An exercise gets a heading of level 3, so put a `## Section` above the first one.")
    if chapter.number:
        text = text.replace("# ", f"# {chapter.number}. ", 1)
    try:
        written = jupytext.reads(text, fmt="md:myst").cells
    except jupytext.myst.MystMetadataParsingError as error:
        raise LessonError(f"{error}\nPut an option's text in quotes if it holds a colon.") from None
    cells = [cell for each in written for cell in _cells(each, chapter)]
    seen: Counter[str] = Counter()
    varying = set()
    for cell in cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]}{cell.source}".encode()).hexdigest()[:8]
        if cell.metadata.pop("varies", False) or "nbval-ignore-output" in cell.metadata.get("tags", []):
            varying.add(cell.id)
    return new_notebook(cells=cells, metadata=nbformat.from_dict(METADATA)), varying


def _require_files(chapter: Chapter) -> None:
    placed = chapter.exercise_names
    declared = {path.parent.name for path in chapter.folder.glob("exercises/*/exercise.py")}
    for name in [*placed, *sorted(declared)]:
        if name not in declared:
            raise LessonError(f"It has a marker for {name!r}, but there is no exercises/{name}/exercise.py.")
        if placed.count(name) != 1:
            raise LessonError(
                f"It has {placed.count(name)} markers for the exercise {name!r}, and needs one:\n\n"
                f"```{{exercise}} {name}\n```"
            )
    parts = ("starter.py", "solution.py", "other_way.py")
    for file in ["__init__.py", *(f"exercises/{name}/{part}" for name in placed for part in parts)]:
        if not (chapter.folder / file).is_file():
            raise LessonError(f"The chapter's folder needs the file {file}. docs/authoring.md describes it.")


def _cells(written: NotebookNode, chapter: Chapter) -> Iterator[NotebookNode]:
    if written.cell_type == "code":
        if unknown := written.metadata.keys() - _OPTIONS:
            raise LessonError(
                f"A code cell has the option {min(unknown)!r}. The options are {', '.join(_OPTIONS)}."
            )
        yield new_code_cell(written.source, metadata=written.metadata)
        return
    markers = re.compile(f"{EXERCISE_MARKER.pattern}|^{re.escape(_CONTENTS_MARKER)}$", re.MULTILINE)
    for index, piece in enumerate(markers.split(written.source)):
        if index % 2 == 0:
            yield from [new_markdown_cell(piece.strip())] if piece.strip() else []
        elif piece is None:
            yield new_markdown_cell(chapter_table(), metadata={"contents": True})
        else:
            try:
                exercise, number = book_exercise(piece), chapter.exercise_names.index(piece) + 1
            except ValueError as error:
                raise LessonError(str(error)) from None
            heading = f"### Exercise {chapter.number}.{number}: `{piece}` ({exercise.difficulty})"
            yield new_markdown_cell(f"{heading}\n\n{exercise.statement}", metadata={"exercise": piece})
            yield new_code_cell(exercise.starter_cell, metadata={"starter": piece})
