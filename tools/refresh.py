"""Make each CHAPTER's notebook from its lesson, by default every one, and update the manual's tables.

A notebook is executed, and keeps its old outputs if only timings and the like have changed.
"""

import base64
import io
import time

import click
import nbformat
import numpy as np
from matplotlib.image import imread
from nbformat import NotebookNode

from jaxbook.contents import CHAPTERS, Chapter, find_chapter
from jaxbook.kernel import METADATA, NotebookError, execute
from tools.lessons import LessonError, read_lesson
from tools.tables import PAGES, ROOT, chapter_table, up_to_date

NOTEBOOKS = ROOT / "notebooks"
DOWNLOAD = "gpt2.download("


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _is_progress(output: NotebookNode) -> bool:
    return output.get("name") == "stderr" or output.output_type == "display_data"


def _looks_alike(new: NotebookNode, old: NotebookNode) -> bool:
    """Whether two outputs agree, apart from the faint shading that another processor's rounding changes."""
    if new == old or not all("image/png" in each.get("data", {}) for each in (new, old)):
        return new == old
    first, second = (imread(io.BytesIO(base64.b64decode(each.data["image/png"]))) for each in (new, old))
    return first.shape == second.shape and np.abs(first - second).max() < 0.05


def keep_old_outputs(new: NotebookNode, old: NotebookNode, varying: set[str]) -> None:
    """If the code and its results are as they were, put all the old outputs back, timings included."""

    def code(notebook: NotebookNode) -> list[object]:
        return [(cell.source, cell.metadata, len(cell.outputs)) for cell in code_cells(notebook)]

    pairs = list(zip(code_cells(new), code_cells(old), strict=False))
    steady = ((cell, before) for cell, before in pairs if cell.id not in varying)
    if code(new) == code(old) and all(all(map(_looks_alike, a.outputs, b.outputs)) for a, b in steady):
        for cell, before in pairs:
            cell.outputs = before.outputs


def refresh(chapter: Chapter, measure_again: bool) -> bool:
    """Write the chapter's notebook, and return whether it changed."""
    notebook, varying = read_lesson(chapter)
    execute(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)  # The kernel has added its versions.
    for cell in code_cells(notebook):
        if DOWNLOAD in cell.source:  # Its progress bars say only what this machine had already.
            cell.outputs = [output for output in cell.outputs if not _is_progress(output)]
        for output in cell.outputs:
            if "image/png" in output.get("data", {}) and "alt" in cell.metadata:
                output.metadata.setdefault("image/png", {})["alt"] = cell.metadata.alt
    path = NOTEBOOKS / chapter.filename
    old = nbformat.read(path, as_version=4) if path.exists() else None
    if old and not measure_again:
        keep_old_outputs(notebook, old, varying)
    if notebook != old:
        nbformat.write(notebook, path)
    return notebook != old


def _lists_other_contents(chapter: Chapter) -> bool:
    """Whether the notebook has a table of contents that is out of date."""
    stored = (cell.source for cell in nbformat.reads(chapter.read(), 4).cells if "contents" in cell.metadata)
    return any(source != chapter_table() for source in stored)


@click.command(help=__doc__)
@click.argument("names", metavar="[CHAPTER]...", nargs=-1)
@click.option("--measure-again", is_flag=True, help="Store the new timings even if nothing else has changed.")
def main(names: tuple[str, ...], measure_again: bool) -> None:
    try:
        chapters = [find_chapter(name) for name in names] or list(CHAPTERS)
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    if CHAPTERS[0] not in chapters and _lists_other_contents(CHAPTERS[0]):
        chapters.append(CHAPTERS[0])
    for chapter in chapters:
        start = time.perf_counter()
        try:
            outcome = "written" if refresh(chapter, measure_again) else "unchanged"
        except LessonError as error:
            raise click.ClickException(f"chapters/{chapter.name}/lesson.md: {error}") from None
        except NotebookError as error:
            raise click.ClickException(
                f"{chapter.filename} is unchanged: {error}\n\n{error.details}"
            ) from None
        click.echo(f"{chapter.filename}: {outcome}, {time.perf_counter() - start:.0f} s")
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        if (current := up_to_date(text)) != text:
            page.write_text(current, encoding="utf-8")
            click.echo(f"{page.relative_to(ROOT)}: written")


if __name__ == "__main__":
    main()
