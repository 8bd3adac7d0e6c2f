"""The table of contents, from chapters/contents.toml and the lessons."""

import difflib
import functools
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

__all__ = ["CHAPTERS", "Chapter", "find_chapter"]

FOLDER = Path(str(resources.files("jaxbook.chapters"))).resolve()
EXERCISE_MARKER = re.compile(r"^```\{exercise\} +(\S+) *\n```$", re.MULTILINE)


@dataclass(frozen=True)
class Chapter:
    """One notebook of the book."""

    number: int
    name: str
    title: str
    summary: str
    part: str = ""

    @property
    def stem(self) -> str:
        """The number and name, such as `03_vmap`."""
        return f"{self.number:02}_{self.name}"

    @property
    def filename(self) -> str:
        """The notebook's file name."""
        return f"{self.stem}.ipynb"

    @property
    def folder(self) -> Path:
        """Where its helpers, lesson, figures and exercises are."""
        return FOLDER / self.name

    @property
    def exercise_names(self) -> list[str]:
        """In the order in which the lesson sets them."""
        return EXERCISE_MARKER.findall((self.folder / "lesson.md").read_text(encoding="utf-8"))

    def read(self) -> str:
        """The text of the notebook as shipped, with its outputs."""
        return resources.files("jaxbook.notebooks").joinpath(self.filename).read_text(encoding="utf-8")


def _read_contents() -> Iterator[Chapter]:
    parts = tomllib.loads((FOLDER / "contents.toml").read_text(encoding="utf-8"))
    listed = [(name, summary, part) for part, chapters in parts.items() for name, summary in chapters.items()]
    for number, (name, summary, part) in enumerate(listed):
        if not (path := FOLDER / name / "lesson.md").is_file():
            raise ValueError(
                f"chapters/contents.toml lists {name!r}, but there is no chapters/{name}/lesson.md."
            )
        with path.open(encoding="utf-8-sig") as lesson:
            heading = lesson.readline()
        if not heading.startswith("# "):
            raise ValueError(
                f"The first line of chapters/{name}/lesson.md must be its title, as in `# Pytrees`."
            )
        yield Chapter(number, name, heading[2:].strip().replace("`", ""), summary, part)


CHAPTERS = tuple(_read_contents())


def find_chapter(query: str | int) -> Chapter:
    """The chapter with this name, number or file name.

    >>> find_chapter(3).name, find_chapter("03_vmap.ipynb").number
    ('vmap', 3)
    """
    text = str(query).strip().lower()
    for chapter in CHAPTERS:
        numbers = (str(chapter.number), f"{chapter.number:02}")
        if text in (chapter.name, chapter.stem, chapter.filename, *numbers):
            return chapter
    names = [chapter.name for chapter in CHAPTERS]
    advice = suggest(text, names) or f"The chapters are {', '.join(names)}."
    raise ValueError(f"There is no chapter {query!r}. {advice}")


@functools.cache
def exercise_chapters() -> dict[str, Chapter]:
    """The name of each of the book's exercises, in reading order, with its chapter."""
    return {name: chapter for chapter in CHAPTERS for name in chapter.exercise_names}


def suggest(typed: str, names: Iterable[str]) -> str:
    """A sentence that offers the nearest of `names`, or nothing if none is near."""
    nearest = difflib.get_close_matches(typed, list(names), n=1, cutoff=0.5)
    return f"Did you mean {nearest[0]!r}?" if nearest else ""
