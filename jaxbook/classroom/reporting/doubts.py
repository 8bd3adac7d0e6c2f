"""Find the marks and overrides that may no longer be right, so that they stay out of the roster."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..running.conditions import Conditions
from ..running.store import Record, Store
from .overrides import Override

_CONFIRM = "To confirm it, edit that row of overrides.csv: a new word in its comment will do."
_AGAIN = "Grade their submission again."
Standing = dict[str, Any]
"""What an instructor knows of a student: their `files`, what `passed`, and which marks are `stale`."""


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
        self._reported: dict[str, Standing] = store.recall("reported")
        self._overrides: dict[str, Any] = store.recall("overrides")

    def remember_stored(self, records: Iterable[Record]) -> None:
        """Take these for what the last reports showed, where that is not known. Call it before grading."""
        for record in records:
            self._reported.setdefault(record.key, self._standing(record))
        self.save()

    def examine(self, record: Record, overrides: Mapping[str, Override]) -> Doubts:
        """The doubts about a student who is about to be reported."""
        found = Doubts({name: why for name in self._worth if (why := self._doubt_mark(record, name))})
        now, remembered = self._standing(record), self._overrides.get(record.key, {})
        by_hand = {name: each.points for name, each in overrides.items() if each.points is not None}
        entries = {}
        for name in by_hand.keys() & {*self._worth, "total"}:
            override, entry = overrides[name], remembered.get(name)
            # Another guess at the file's encoding changes a comment's text, and saving as UTF-8 its bytes.
            row = {"points": override.points, "comment": override.comment, "bytes": override.raw.hex()}
            if (
                not entry
                or entry["points"] != row["points"]
                or all(entry[k] != row[k] for k in ("comment", "bytes"))
            ):
                entry = self._first_seen(name, self._reported.get(record.key, now), by_hand)
            entries[name] = entry | row | {"files": entry["files"] or now["files"]}
            if why := self._doubt_override(name, entries[name], now, by_hand):
                found.overrides[name] = why
        self._reported[record.key], self._overrides[record.key] = now, entries
        found.overrides = dict(sorted(found.overrides.items()))
        return found

    def save(self) -> None:
        """Store what has been examined."""
        self._store.remember(reported=self._reported, overrides=self._overrides)

    def _standing(self, record: Record) -> Standing:
        marks = {name: mark for name, mark in record.marks.items() if name in self._worth}
        return {
            "files": record.files,
            "passed": {name: mark.passed for name, mark in marks.items()},
            "stale": [
                name for name, mark in marks.items() if mark.exercise not in ("", self._exercises[name])
            ],
        }

    def _basis(self, name: str, passed: Mapping[str, bool], by_hand: Mapping[str, float]) -> dict[str, Any]:
        if name != "total":
            return {name: [passed.get(name), self._worth[name]]}
        return {each: [passed.get(each), worth, by_hand.get(each)] for each, worth in self._worth.items()}

    def _first_seen(self, name: str, shown: Standing, by_hand: Mapping[str, float]) -> dict[str, Any]:
        passed = shown["passed"]
        if not shown["files"]:  # Format 1 did not date overrides. Doubt those that look overtaken.
            passed, by_hand = passed | {name: False}, {}
        return {"files": shown["files"], "stale": shown["stale"], "marks": self._basis(name, passed, by_hand)}

    def _doubt_override(
        self, name: str, entry: dict[str, Any], now: Standing, by_hand: Mapping[str, float]
    ) -> str:
        if name != "total" and now["passed"].get(name) and by_hand[name] == self._worth[name]:
            return ""
        basis = self._basis(name, now["passed"], by_hand)
        changed = [each for each in basis | entry["marks"] if basis.get(each) != entry["marks"].get(each)]
        stale = [each for each in now["stale"] if each in basis and each not in entry["stale"]]
        advice = (
            "For a deduction that follows the marks, replace it by a `penalty` row."
            if name == "total"
            else "Delete it to use the automatic mark."
        )
        if entry["files"] != now["files"]:
            change = "the student's files changed"
        elif changed:
            change = f"the mark or the points for {', '.join(changed)} changed"
        elif stale:
            change, advice = f"the exercise or the seed of {', '.join(stale)} changed", _AGAIN
        else:
            return ""
        return f"The override of {name} was set before {change}. {advice} {_CONFIRM}"

    def _doubt_mark(self, record: Record, name: str) -> str:
        mark = record.marks.get(name)
        if mark is None:
            return f"was never graded. {_AGAIN}"
        if not mark.exercise:
            return f"was graded by an earlier jaxbook, which did not record the exercise's version. {_AGAIN}"
        if mark.exercise != self._exercises[name]:
            return f"was graded before the exercise or the seed changed. {_AGAIN}"
        if self._conditions.isolated and not mark.isolated:
            return f"was graded without isolation. {_AGAIN}"
        if not mark.passed and mark.environment != self._conditions.environment:
            return f"failed with other limits or packages than this run has. {_AGAIN}"
        if not mark.final:
            return "may have failed because of the machine. The next run tries again."
        if record.is_blank and any(old["passed"].get(name) for old in record.replaced):
            return (
                "passed in earlier files, and the new ones have no answers. Ask the student for the right "
                "file, or set the mark in overrides.csv."
            )
        if (later := _superseding(record)) and later["passed"].get(name) != mark.passed:
            return (
                f"was graded on files that the download “{later['source']}” had replaced, with another mark. "
                "Grade that download again, or keep these files with --force."
            )
        return ""


def _superseding(record: Record) -> dict[str, Any] | None:
    """The latest marks, if these files were graded before those, and have come back from another download."""
    order = list(dict.fromkeys(old["files"] for old in record.replaced if not old["blank"] and old["files"]))
    if record.files not in order[:-1]:
        return None
    later = [old for old in record.replaced if old["files"] == order[-1]][-1]
    return None if later["source"] == record.source else later
