"""The examples in docstrings. pytest's own collector would import the chapters under a second name."""

import doctest
import importlib
import inspect
from pathlib import Path

import pytest

from jaxbook.contents import CHAPTERS

pytestmark = pytest.mark.usefixtures("quick_compilation")

ROOT = Path(__file__).parents[1]


def modules_with_examples():
    for folder in ("jaxbook", "chapters", "data"):
        for path in sorted((ROOT / folder).rglob("*.py")):
            if ">>> " in (text := path.read_text(encoding="utf-8")):
                name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
                marks = [pytest.mark.hub] * ("distilbert/" in text)
                yield pytest.param(name if folder == "jaxbook" else f"jaxbook.{name}", marks=marks)


@pytest.mark.parametrize("name", list(modules_with_examples()))
def test_examples_run(name):
    outcome = doctest.testmod(importlib.import_module(name))
    assert outcome.attempted > 0
    assert outcome.failed == 0


@pytest.mark.parametrize("name", [chapter.name for chapter in CHAPTERS])
def test_every_chapter_helper_has_an_example(name):
    module = importlib.import_module(f"jaxbook.chapters.{name}")
    for helper in getattr(module, "__all__", []):
        assert ">>> " in inspect.getdoc(getattr(module, helper)), helper
