"""Turn a student's marks and overrides into points, and those into grades.csv."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from ..points import format_points
from ..running.store import Record
from .doubts import Doubts
from .overrides import Override
from .tables import as_text

_NOTED = {"stopped": "hung or crashed", "missing": "not found", "tampered": "interfered with the checker"}


@dataclass(frozen=True, slots=True)
class Grade:
    """One row of grades.csv."""

    student: str
    system: str
    id: str
    points: tuple[float | None, ...]
    """For each exercise. None if it was added after the submission was last seen."""
    total: float
    note: str
    held: str = ""
    """Why the total must stay out of the roster, if it must."""


def in_force(
    record: Record, worth: Mapping[str, float], overrides: Mapping[str, Override], doubts: Doubts
) -> dict[str, Override]:
    """The overrides, without an outdated one that would take points from an answer that now passes."""
    passed = {name for name, mark in record.marks.items() if mark.passed and name in worth}
    return {name: each for name, each in overrides.items() if name not in passed & doubts.overrides.keys()}


def grade_of(
    record: Record,
    worth: Mapping[str, float],
    overrides: Mapping[str, Override],
    doubts: Doubts,
    present: bool,
) -> Grade:
    """`present` says whether the student is among the submissions of this run."""
    by_hand = {name: each.points for name, each in overrides.items() if each.points is not None}
    penalty = 0.0 if "penalty" in worth else by_hand.pop("penalty", 0.0)
    earned = {name: worth[name] * passed for name, passed in record.passed.items() if name in worth} | by_hand
    points = tuple(map(earned.get, worth))
    total = by_hand.get("total", max(0.0, sum(filter(None, points)) - penalty))

    reasons = list(doubts.overrides.values())
    if "total" not in by_hand:
        grouped: dict[str, list[str]] = {}
        for name in (name for name in doubts.marks if name not in by_hand):
            grouped.setdefault(doubts.marks[name], []).append(name)
        reasons += [f"{', '.join(names)}: it {why}" for why, names in grouped.items()]
        reasons += filter(None, [record.ambiguity])
    held = " ".join(reasons)

    notes = [f"Kept out of the roster. {held}"] * bool(held) + list(_on_the_answers(record, worth))
    notes += [replacement(old, worth) for old in record.replaced]
    if by_hand:
        notes.append(f"Set by hand: {', '.join(by_hand)}.")
    if penalty:
        ignored = ", but the total is set by hand" * ("total" in by_hand)
        notes.append(f"Penalty: {format_points(penalty)}{ignored}.")
    if not present:
        notes.append("Not among the latest submissions; kept from an earlier run.")
    return Grade(record.student, record.system, record.id, points, total, " ".join(notes), held)


def _on_the_answers(record: Record, worth: Mapping[str, float]) -> Iterator[str]:
    marks = {name: record.marks[name] for name in worth if name in record.marks}
    yield from (*record.notes, *record.problems)
    for status, words in _NOTED.items():
        names = [name for name, mark in marks.items() if mark.status == status]
        is_explained = (record.notes or record.problems) and status == "missing" and len(names) == len(worth)
        if names and not is_explained:
            yield f"{', '.join(names)}: {words}."
    for name, mark in marks.items():
        if mark.narrow:
            yield f"{name}: missed the tolerance narrowly, perhaps by rounding alone."
        if mark.imports:
            yield f"{name}: could not import {', '.join(mark.imports)}."
    if rivals := rival_files(record, worth):
        yield f"Several files answer the same question, and the best counts: {rivals}."


def replacement(old: Mapping, worth: Mapping[str, float]) -> str:
    """A sentence on marks that a later run replaced."""
    points = {name: worth[name] * passed for name, passed in old["passed"].items() if name in worth}
    each = f" ({', '.join(f'{name} {format_points(n)}' for name, n in points.items())})" * (len(points) > 1)
    origin = (
        ", on the same files" if old["same_files"] else f", on other files that were in “{old['source']}”"
    )
    is_known = bool(old["source"])  # Format 1 did not record the files.
    return f"Replaces an earlier mark of {format_points(sum(points.values()))}{each}{origin * is_known}."


def rival_files(record: Record, names: Iterable[str]) -> str:
    """The files that answer one of these questions more than once. They may be several students'."""
    files = sorted({file for name in names if name in record.marks for file in record.marks[name].rivals})
    return ", ".join(files[:4]) + f" and {len(files) - 4} more" * (len(files) > 4)


def grades_csv(grades: Iterable[Grade], names: Iterable[str]) -> bytes:
    """The file's content."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", *names, "total", "note"])
    for grade in grades:
        numbers = ("" if points is None else format_points(points) for points in (*grade.points, grade.total))
        writer.writerow([as_text(grade.student), *numbers, as_text(grade.note)])
    return text.getvalue().encode(errors="replace")
