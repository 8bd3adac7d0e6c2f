"""Find the marks and overrides that may no longer be right, so that they stay out of the roster."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .conditions import Conditions
from .overrides import Override
from .store import Record, Store

_CONFIRM = "To confirm it, edit that row of overrides.csv: a new word in its comment will do."


@dataclass
class Doubts:
    """Sentences on one student, by exercise or "total"."""

    marks: dict[str, str] = field(default_factory=dict)
    overrides: dict[str, str] = field(default_factory=dict)


class Doubter:
    """Remembers what each override was set against: the files and marks of the reports before it appeared."""

    def __init__(
        self, store: Store, worth: Mapping[str, float], exercises: Mapping[str, str], conditions: Conditions
    ) -> None:
        """Make this before grading. `exercises` holds the digest of each as it is now."""
        self._store, self._worth, self._exercises, self._conditions = store, worth, exercises, conditions
        self._reported: dict[str, Any] = store.recall("reported")
        self._overrides: dict[str, Any] = store.recall("overrides")

    def remember_stored(self, records: Iterable[Record]) -> None:
        """Take these for what the last reports showed, where that is not known. Call it before grading."""
        for record in records:
            self._reported.setdefault(record.key, _standing(record, {}))
        self.save()

    def examine(self, record: Record, overrides: Mapping[str, Override]) -> Doubts:
        """The doubts about a student who is about to be reported."""
        marks = {name: why for name in self._worth if (why := self._doubt_mark(record, name))}
        now = _standing(record, marks)
        shown, remembered = self._reported.get(record.key, now), self._overrides.get(record.key, {})
        by_hand = {name: each.points for name, each in overrides.items() if each.points is not None}
        by_hand = {name: points for name, points in by_hand.items() if name in self._worth or name == "total"}
        found, entries = Doubts(marks), {}
        for name in by_hand:
            row, entry = [overrides[name].points, overrides[name].comment], remembered.get(name)
            if not entry or entry["row"] != row:
                entry = {"row": row, "files": shown["files"], "marks": self._basis(name, shown, by_hand)}
            entries[name] = entry | {"files": entry["files"] or now["files"]}
            is_moot = now["marks"].get(name) == "passed" and by_hand[name] == self._worth[name]
            if not is_moot and (
                why := _doubt_override(name, entries[name], now, self._basis(name, now, by_hand))
            ):
                found.overrides[name] = why
        self._reported[record.key], self._overrides[record.key] = now, entries
        return found

    def save(self) -> None:
        """Store what has been examined."""
        self._store.remember(reported=self._reported, overrides=self._overrides)

    def _basis(self, name: str, standing: dict[str, Any], by_hand: Mapping[str, float]) -> dict[str, Any]:
        if name != "total":
            return {name: [standing["marks"].get(name), self._worth[name]]}
        return {
            each: [standing["marks"].get(each), worth, by_hand.get(each)]
            for each, worth in self._worth.items()
        }

    def _doubt_mark(self, record: Record, name: str) -> str:
        mark, again = record.marks.get(name), "Grade their submission again."
        if mark is None:
            return f"was never graded. {again}"
        if not mark.exercise:
            return f"was graded by an earlier jaxbook, which did not record the exercise's version. {again}"
        if mark.exercise != self._exercises[name]:
            return f"was graded before the exercise or the seed changed. {again}"
        if self._conditions.isolated and not mark.isolated:
            return f"was graded without isolation. {again}"
        if mark.status == "passed":
            return ""
        if mark.environment != self._conditions.environment:
            return f"failed with other limits or packages than this run has. {again}"
        if not mark.final:
            return "may have failed because of the machine. The next run tries again."
        is_empty = all(each.status == "missing" for each in record.marks.values())
        if is_empty and any(old["passed"].get(name) for old in record.replaced):
            return (
                "passed in earlier files, and the new ones have no answers. Get them again, or set the mark."
            )
        return ""


def _standing(record: Record, doubtful: Mapping[str, str]) -> dict[str, Any]:
    """What an instructor who reads the reports knows of a student."""
    words = {name: "passed" if mark.status == "passed" else "failed" for name, mark in record.marks.items()}
    return {"files": record.files, "marks": words | {name: "doubtful" for name in doubtful if name in words}}


def _doubt_override(name: str, entry: dict[str, Any], now: dict[str, Any], basis: dict[str, Any]) -> str:
    advice = f" For a deduction that follows the marks, replace it by a `penalty` row. {_CONFIRM}"
    what = f"The override of {name} is older than the"
    ending = advice if name == "total" else f" Delete it to use the new mark. {_CONFIRM}"
    if entry["files"] != now["files"]:
        return f"{what} student's files.{ending}"
    changed = [each for each in basis | entry["marks"] if basis.get(each) != entry["marks"].get(each)]
    return f"{what} mark for {', '.join(changed)}.{ending}" if changed else ""
