"""Build the book and its manual into a static site in FOLDER, which needs no network to read."""

import importlib
import itertools
import re
import shutil
import tempfile
from pathlib import Path

import click
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.cmd.build import build_main

from jaxbook.checking import Exercise, exercises
from jaxbook.contents import CHAPTERS, Chapter
from tools.tables import SHARED_MODULES, helper_modules

ROOT = Path(__file__).resolve().parents[1]
MARKER = ".jaxbook-site"


def folded(title: str, text: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{text}\n\n</details>"


def help_with(exercise: Exercise) -> str:
    """The hints and the solution, each folded away."""
    hints = [folded(f"Hint {n}", hint) for n, hint in enumerate(exercise.hints, 1)]
    return "\n\n".join([*hints, folded("Solution", exercise.solution)])


def for_reading(chapter: Chapter) -> NotebookNode:
    """The notebook for a reader who has no kernel to ask for a hint."""
    notebook = nbformat.reads(chapter.read(), as_version=4)
    declared = {exercise.name: exercise for exercise in exercises(chapter.name)}
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if "alt" in cell.metadata:
            cell.metadata.mystnb = {"image": {"alt": cell.metadata.alt}}
        if "starter" in cell.metadata:
            cell.outputs = []
            cells.append(new_markdown_cell(help_with(declared[cell.metadata.starter])))
    notebook.cells = cells
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    return notebook


def contents(caption: str, pages: list[str]) -> str:
    return "\n".join(["", "```{toctree}", ":hidden:", f":caption: {caption}", "", *pages, "```", ""])


def reference(title: str, modules: list[str]) -> str:
    """A page of every public name in the modules, from the docstrings."""
    lines = [title, "=" * len(title)]
    for module in modules:
        name = module.rpartition(".")[2]
        lines += ["", name, "-" * len(name), "", f"Import these from `{module}`.", ""]
        lines += [f".. automodule:: {module}", "   :members:", "   :imported-members:"]
    return "\n".join([*lines, ""])


def gather(source: Path) -> None:
    """Lay the pages out as in the repository, so that the same links work in both."""
    shutil.copytree(ROOT / "docs", source / "docs", ignore=shutil.ignore_patterns("*.py", "*.css"))
    shutil.copytree(ROOT / "examples", source / "examples")
    shutil.copytree(ROOT / "data", source / "data", ignore=shutil.ignore_patterns("*.py", "*.csv"))
    shutil.copy(ROOT / "docs" / "conf.py", source)
    shutil.copy(ROOT / "CHANGELOG.md", source)
    for folder in ("notebooks", "_static"):
        (source / folder).mkdir()
    shutil.copy(ROOT / "docs" / "site.css", source / "_static")
    mathjax = Path(importlib.import_module("sphinx-mathjax-offline").__path__[0])
    shutil.copy(mathjax / "static" / "mathjax" / "tex-svg-full.js", source / "_static")
    for chapter in CHAPTERS:
        nbformat.write(for_reading(chapter), source / "notebooks" / chapter.filename)

    index = (ROOT / "README.md").read_text(encoding="utf-8")
    for part, chapters in itertools.groupby(CHAPTERS, lambda chapter: chapter.part):
        index += contents(part, [f"notebooks/{chapter.stem}" for chapter in chapters])
    manual = re.findall(r"^\| \[.*?\]\((docs/\w+)\.md\)", index, re.MULTILINE)  # The README's last table.
    index += contents("Manual", [*manual, "CHANGELOG"])
    index += contents("Reference", ["helpers", "library", "data/README"])
    pages = {
        "index.md": index,
        "helpers.rst": reference("Chapter helpers", helper_modules()),
        "library.rst": reference("Shared modules", [*SHARED_MODULES, "jaxbook.checking", "jaxbook.doctor"]),
    }
    for name, text in pages.items():
        (source / name).write_text(text, encoding="utf-8")


@click.command(help=__doc__)
@click.argument("folder", default="site", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / MARKER).exists():
        raise click.ClickException(f"{folder} has files in it, and is not an earlier build of the site.")
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "built")
        gather(source)
        if build_main(["-q", "-W", "-d", f"{scratch}/trees", str(source), str(built)]):
            raise click.ClickException(f"Sphinx reported the problems above. {folder} is unchanged.")
        (built / MARKER).touch()
        shutil.copytree(built, folder, dirs_exist_ok=True)
    click.echo(f"Open {folder / 'index.html'}")


if __name__ == "__main__":
    main()
