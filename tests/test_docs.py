"""The README and the manual: their examples run, and their links and lists are current."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

from jaxbook.contents import CHAPTERS

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]}
EXAMPLE = re.compile(r"```pycon\n(.*?)```", re.S)


def read(name):
    return PAGES[name].read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [name for name in PAGES if EXAMPLE.search(read(name))])
def test_examples_run(name):
    # doctest would take a blank line for the end of an output.
    source = "\n".join(
        block.strip().replace("\n\n", "\n<BLANKLINE>\n") for block in EXAMPLE.findall(read(name))
    )
    examples = doctest.DocTestParser().get_doctest(source, {}, name, name, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert outcome.attempted > 0 == outcome.failed


def test_links_lead_somewhere():
    for name, path in PAGES.items():
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", read(name)):
            assert (path.parent / target).exists(), f"{name} links to {target}"


def test_the_readme_lists_every_chapter():
    for chapter in CHAPTERS:
        assert f"[{chapter.title}](notebooks/{chapter.filename}) | {chapter.summary} |" in read("README.md")


def test_the_table_of_kinds_is_current():
    with_table = runpy.run_path(str(ROOT / "tools" / "list_kinds.py"))["with_table"]
    assert "| key-reuse |" in read("diagnose.md")
    assert with_table(read("diagnose.md")) == read("diagnose.md"), "Run tools/list_kinds.py."
