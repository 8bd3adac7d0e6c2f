"""Read the marks that the instructor sets by hand. The grader never writes to their file."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...contents import suggest
from ...files import write_atomically
from ..points import format_points, parse_points
from ..refusal import Refusal
from .tables import Table, as_text

_COLUMNS = ("student", "exercise", "points", "comment")


@dataclass(frozen=True)
class Override:
    """Points, a comment for the feedback page, or both. A penalty's points are those that it takes off."""

    points: float | None
    comment: str
    raw: bytes = field(default=b"", compare=False)
    """The comment as it is saved."""


def read_overrides(
    path: Path, students: Iterable[str], points: dict[str, float], quiet: bool = False
) -> dict[str, dict[str, Override]]:
    """By student and by exercise, "total" or "penalty". A missing file is made, with only its header."""
    if not path.exists():
        write_atomically(path, ",".join(_COLUMNS) + "\n")
    table = Table(path, quiet)
    headings = [heading.lower() for heading in table.headings]
    if (table.body or any(headings)) and not set(_COLUMNS[:3]) <= set(headings):
        raise Refusal(f"{path} must start with the headings {', '.join(_COLUMNS)}.")
    known = {
        spelling: student for student in students for spelling in (as_text(student).strip(), student.strip())
    }
    overrides: dict[str, dict[str, Override]] = defaultdict(dict)
    for row in table.body:
        try:
            student, name, override = _interpret(table, row, headings, known, points)
            if overrides[student].setdefault(name, override) != override:
                raise Refusal(f"an earlier row already sets {name} for {student}.")
        except Refusal as refusal:
            raise Refusal(f"{path}, row {row + 1}: {refusal}") from None
    return overrides


def _interpret(
    table: Table, row: int, headings: list[str], known: dict[str, str], points: dict[str, float]
) -> tuple[str, str, Override]:
    student, name, given = (table.get(row, headings.index(column)) for column in _COLUMNS[:3])
    student, value = unicodedata.normalize("NFC", student), parse_points(given)
    if name not in points and name.lower() in ("total", "penalty"):  # A spreadsheet may capitalise it.
        name = name.lower()
    if student not in known:
        raise Refusal(
            f"there is no student {student!r}. {suggest(student, known) or 'Use the name in grades.csv.'}"
        )
    if name == "penalty" and name not in points:
        value = _penalty(given, sum(points.values()))
    elif name not in points and name != "total":
        advice = (
            suggest(name, [*points, "total", "penalty"])
            or f"Use one of {', '.join(points)}, total or penalty."
        )
        raise Refusal(f"the assignment has no exercise {name!r}. {advice}")
    if given and value is None:
        raise Refusal(f"the points must be a number such as 1.5, and not negative, but are {given!r}.")
    if value is not None and value > points.get(name, value):
        raise Refusal(
            f"{name} is worth {format_points(points[name])}, not {given}. For a bonus, set the total."
        )
    if (
        table.delimiter == ","
        and given.isdigit()
        and (digits := table.get(row, headings.index("points") + 1)).removesuffix("%").isdigit()
    ):
        raise Refusal(f"“{given},{digits}” is two cells. If you meant a decimal, write {given}.{digits}.")
    # A comment that was typed without quotes runs on past its column.
    start = headings.index("comment") if "comment" in headings else len(table.rows[row])
    cells = table.rows[row][start : start + 1 if any(headings[start + 1 :]) else None]
    comment = f"{table.delimiter} ".join(filter(None, cells))
    return known[student], name, Override(value, comment, comment.encode(table.encoding, "surrogateescape"))


def _penalty(given: str, possible: float) -> float | None:
    value = parse_points(given.removesuffix("%"))
    if given and (value is None or (given.endswith("%") and value > 100)):
        raise Refusal(
            f"a penalty is the points to take off, such as 1.5, or a share such as 25%, but is {given!r}."
        )
    return value and value * possible / 100 if given.endswith("%") else value
