"""`jaxbook run`."""

import time
from pathlib import Path
from typing import Any

import click

from ..contents import CHAPTERS, Chapter, find_chapter

# nbconvert's own template drops a figure's alt text.
_TEMPLATE = """
{% extends "lab/index.html.j2" %}
{% block data_png scoped %}
<div class="jp-RenderedImage jp-OutputArea-output">
<img alt="{{ cell.metadata.alt | e }}" src="data:image/png;base64,{{ output.data['image/png'] | e }}">
</div>
{% endblock %}
"""


@click.command()
@click.argument("names", metavar="[CHAPTER]...", nargs=-1)
@click.option("--html", metavar="DIR", type=click.Path(path_type=Path), help="Keep the pages in this folder.")
def run(names: tuple[str, ...], html: Path | None) -> None:
    """Execute the book's chapters, by name or number, without a browser. By default, all of them."""
    try:
        chapters = list(dict.fromkeys(map(find_chapter, names))) or list(CHAPTERS)
        if html:
            html.mkdir(parents=True, exist_ok=True)
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"Cannot use {html} as a folder: {error.strerror}.") from None
    failed = [chapter.name for chapter in chapters if not _run(chapter, html)]
    if failed:
        raise click.ClickException(f"These chapters did not run to their end: {', '.join(failed)}.")


def _run(chapter: Chapter, html: Path | None) -> bool:
    import nbformat

    from ..kernel import NotebookError, execute

    notebook = nbformat.reads(chapter.read(), as_version=4)
    start = time.perf_counter()
    try:
        with click.progressbar(length=len(notebook.cells), label=chapter.stem, show_eta=False) as bar:
            execute(notebook, on_cell=lambda: bar.update(1))
    except NotebookError as error:
        click.echo(f"  ✗ {error}")
        return False
    click.echo(f"  ✓ ran in {time.perf_counter() - start:.0f} s")
    if html:
        _write_page(notebook, chapter, html / f"{chapter.stem}.html")
    return True


def _write_page(notebook: Any, chapter: Chapter, path: Path) -> None:
    from nbconvert import HTMLExporter

    exporter = HTMLExporter(raw_template=_TEMPLATE)
    page, _ = exporter.from_notebook_node(notebook, resources={"metadata": {"name": chapter.title}})
    for other in CHAPTERS:
        page = page.replace(f'href="{other.filename}', f'href="{other.stem}.html')
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
    click.echo(f"  wrote {path}")
