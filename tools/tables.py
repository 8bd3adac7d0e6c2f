"""The lists and counts in the README and the manual, made from the chapters and the code.

A page marks the place for one with `<!-- name -->` and `<!-- /name -->`.
"""

import dataclasses
import importlib
import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from jaxbook.contents import CHAPTERS, exercise_chapters, find_chapter
from jaxbook.doctor import KINDS

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHARED_MODULES = [
    f"jaxbook.{name}" for name in ("data", "timing", "programs", "plots", "errors", "devices", "contents")
]
_MARKED = re.compile(r"<!-- ([\w-]+) -->.*?<!-- /\1 -->", re.DOTALL)


def table(headings: Sequence[str], rule: str, rows: Iterable[Sequence[Any]]) -> str:
    """A Markdown table. `rule` is the line that aligns its columns."""
    lines = ["|" + "".join(f" {cell} |" if cell != "" else " |" for cell in row) for row in (headings, *rows)]
    return "\n".join([lines[0], rule, *lines[1:]])


def chapter_table(folder: str = "") -> str:
    """The table of contents, with links to the notebooks in this folder."""
    rows = [
        (each.number, f"[{each.title}]({folder}{each.filename})", each.summary, len(each.exercise_names))
        for each in CHAPTERS
    ]
    return table(["", "chapter", "what you learn", "exercises"], "|--:|:--|:--|--:|", rows)


def helper_modules() -> list[str]:
    """The chapters that have something to import."""
    names = (f"jaxbook.chapters.{chapter.name}" for chapter in CHAPTERS)
    return [name for name in names if getattr(importlib.import_module(name), "__all__", None)]


def _parts() -> str:
    numbers = {part: [c.number for c in CHAPTERS if c.part == part] for part in (c.part for c in CHAPTERS)}
    spans = {
        part: " to ".join(map(str, dict.fromkeys([each[0], each[-1]]))) for part, each in numbers.items()
    }
    return ", ".join(f"*{part}* ({span})" for part, span in spans.items())


def _kinds() -> str:
    rows = []
    for kind in sorted(KINDS.values(), key=lambda kind: find_chapter(kind.chapter).number):
        chapter = find_chapter(kind.chapter)
        rows.append(
            (kind.name, kind.covers, kind.misses, f"[{chapter.number}](../notebooks/{chapter.filename})")
        )
    return table(["kind", "covers", "does not see", "chapter"], "|:--|:--|:--|--:|", rows)


def _reference(heading: str, modules: Iterable[str]) -> str:
    """Each public function and class, with the first paragraph of its docstring."""
    rows = []
    for module in map(importlib.import_module, modules):
        public = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
        label = f"`{module.__name__.rpartition('.')[2]}`"
        for name, value in public.items():
            if callable(value):
                summary = " ".join((inspect.getdoc(value) or "").partition("\n\n")[0].split())
                rows.append((label, _usage(name, value), summary.replace("|", "\\|")))
                label = ""
    return table([heading, "name", "gives"], "|:--|:--|:--|", rows)


def _usage(name: str, value: Any) -> str:
    if isinstance(value, type):
        fields = [each.name for each in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        properties = [
            key for key, member in vars(value).items() if isinstance(member, property | cached_property)
        ]
        public = [key for key in (*getattr(value, "_fields", fields), *properties) if not key.startswith("_")]
        return f"`{name}`, with {', '.join(f'`.{key}`' for key in public)}"
    parameters = [
        each.replace(annotation=each.empty) for each in inspect.signature(value).parameters.values()
    ]
    text = re.sub(
        r"=<.*?>(?=[,)])", "=…", str(inspect.Signature(parameters))
    )  # A default that has no literal.
    return f"`{name}{text}`"


_MAKERS: dict[str, Callable[[], Any]] = {
    "chapters": lambda: chapter_table("notebooks/"),
    "parts": _parts,
    "exercise-count": lambda: len(exercise_chapters()),
    "kinds": _kinds,
    "kind-count": lambda: len(KINDS.keys() - {"other"}),
    "helpers": lambda: _reference("chapter", helper_modules()),
    "shared-modules": lambda: _reference("module", SHARED_MODULES),
}


def up_to_date(page: str) -> str:
    """The page, with every marked place written afresh."""

    def fill(marked: re.Match[str]) -> str:
        text = str(_MAKERS[marked[1]]())
        gap = "\n\n" * ("\n" in text)
        return f"<!-- {marked[1]} -->{gap}{text}{gap}<!-- /{marked[1]} -->"

    return _MARKED.sub(fill, page)
