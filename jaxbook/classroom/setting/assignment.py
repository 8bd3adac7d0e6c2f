"""Read an assignment's TOML file."""

import math
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...checking import book_exercise
from ...contents import exercise_chapters, suggest
from ...extras import MissingLibrary
from ..refusal import Refusal
from ..texts import read_text
from .declarations import Declaration, from_book, from_file

_VISIBILITIES = ("after_published", "after_due_date", "visible", "hidden")
_SETTINGS = (
    "title",
    "points",
    "instructions",
    "exercises",
    "seed",
    "timeout",
    "memory",
    "column",
    "visibility",
)
_OTHER_COLUMNS = ("student", "total", "note")
_LARGEST_FILE = 2**20


@dataclass(frozen=True)
class Assignment:
    """What the file says, with defaults for what it does not. The manual explains each setting."""

    path: Path
    title: str
    points: dict[str, float]
    declarations: list[Declaration]
    exercise_files: list[Path]
    instructions: str
    seed: str | None
    timeout: float
    memory: float
    column: str | None
    visibility: str

    @property
    def files(self) -> list[Path]:
        """The files that students must not see."""
        return [self.path, *self.exercise_files]


def read_assignment(path: Path) -> Assignment:
    """The assignment, with its exercises found. This runs the instructor's exercise files."""
    try:
        return _interpret(path, _read_toml(path))
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None


def _read_toml(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _LARGEST_FILE or path.suffix.lower() in (".zip", ".ipynb"):
        raise Refusal("this is not an assignment. The TOML file comes first in the command.")
    text = re.sub(r"\r\n?", "\n", read_text(path)[0])
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1] if found else text.strip().rpartition("\n")[2]
        raise Refusal(
            f"it is not valid TOML: {error}, in {line.strip()[:80]!r}. {_remedy(line, error)}"
        ) from None


def _remedy(line: str, error: Exception) -> str:
    remedies = {
        "Each name may be set only once.": re.search("overwrite|twice", str(error)),
        'Use straight quotes, as in "Homework 1".': re.search("[“”‘’„]", line),
        "Write decimals with a point, as in 2.5.": re.search(r"=\s*\d+,\d", line),
        "Write a path with / and not \\.": "\\" in line,
        "It holds a no-break space. Type the line again.": "\xa0" in line,
        "Put text in quotes.": re.search(r"=\s*[^\W\d]", line),
    }
    return next(
        (text for text, applies in remedies.items() if applies), "A line has the form `name = value`."
    )


def _interpret(path: Path, table: dict[str, Any]) -> Assignment:
    for key in table.keys() - set(_SETTINGS):
        misplaced = key in exercise_chapters()
        advice = "Exercises go under a line `[points]`." if misplaced else suggest(key, _SETTINGS)
        raise Refusal(
            f"there is no setting {key!r}. {advice or f'''The settings are {', '.join(_SETTINGS)}.'''}"
        )
    points = table.get("points")
    if not isinstance(points, dict) or not points:
        raise Refusal(
            "it lists no exercises. Add a line `[points]`, and under it lines such as `count_votes = 2`."
        )
    listed = table.get("exercises", [])
    files = [
        path.parent / _text("exercises", name) for name in (listed if isinstance(listed, list) else [listed])
    ]
    declarations = _find(list(points), files)
    if "title" not in table:
        raise Refusal('it has no title. Start it with a line such as `title = "Homework 1"`.')
    seed, visibility = table.get("seed"), _text("visibility", table.get("visibility", _VISIBILITIES[0]))
    if isinstance(seed, bool) or not isinstance(seed, int | str | None):
        raise Refusal(f"`seed` must be a whole number or some text, but is {seed!r}.")
    if visibility not in _VISIBILITIES:
        raise Refusal(
            f"`visibility` must be one of {', '.join(_VISIBILITIES)}. {suggest(visibility, _VISIBILITIES)}"
        )
    return Assignment(
        path=path,
        title=_text("title", table["title"]),
        points={name: _number(name, value, 0, 1e6) for name, value in points.items()},
        declarations=declarations,
        exercise_files=files,
        instructions=_text("instructions", table["instructions"]) if table.get("instructions") else "",
        seed=None if seed is None else str(seed),
        timeout=_number("timeout", table.get("timeout", 30), 1, 86400),
        memory=_number("memory", table.get("memory", 2048), 512, 2**20),
        column=_text("column", table["column"]) if "column" in table else None,
        visibility=visibility,
    )


def _find(names: list[str], files: list[Path]) -> list[Declaration]:
    """The instructor's own exercises go before the book's, so that a new one in the book breaks nothing."""
    own: dict[str, Declaration] = {}
    for file in dict.fromkeys(files):
        for declaration in from_file(file):
            if own.setdefault(declaration.exercise.name, declaration) is not declaration:
                raise Refusal(f"its exercise files declare {declaration.exercise.name!r} twice.")
    book = exercise_chapters()
    for name in names:
        if name in _OTHER_COLUMNS:
            raise Refusal(f"an exercise cannot be called {name!r}: grades.csv has a column of that name.")
        if name in own or name in book:
            continue
        if name in _SETTINGS:
            raise Refusal(
                f"`{name}` stands under `[points]`, where it names an exercise. Move it above that line."
            )
        advice = suggest(name, [*own, *book]) or "jaxbook.exercises() lists the book's."
        raise Refusal(f"there is no exercise {name!r}. {advice}")
    try:
        return [own.get(name) or from_book(book_exercise(name)) for name in names]
    except MissingLibrary as error:
        raise Refusal(f"one of its exercises cannot be loaded. {error}") from None


def _text(key: str, value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise Refusal(f"`{key}` must be some text in quotes, but is {value!r}.")
    return value.strip().encode(errors="replace").decode()


def _number(key: str, value: Any, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise Refusal(f"`{key}` must be a number from {least:,} to {math.floor(most):,}, but is {value!r}.")
    return float(value)
