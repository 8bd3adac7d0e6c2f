"""The README and the manual: their examples run, and their links and lists are current."""

import doctest
import re
from pathlib import Path

import pytest

from tools.tables import up_to_date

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


@pytest.mark.parametrize("name", [name for name in PAGES if "<!-- /" in read(name)])
def test_lists_and_counts_are_current(name):
    assert up_to_date(read(name)) == read(name), "Run `python book.py refresh`."
