"""Fill in the instructor's own Canvas gradebook or Moodle worksheet."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..collecting.people import Person, folded
from ..points import format_points, parse_points
from ..refusal import Refusal
from ..setting.assignment import Assignment
from .canvas import Gradebook, is_gradebook
from .grades import Grade
from .moodle import Worksheet, is_worksheet
from .tables import Table

_LEFT_ALONE = ("EX", "N/A")
_UNKNOWN = "Submissions without a student in the roster, not entered"


class Roster:
    """Making one finds the students and the column, or refuses, so that this happens before any grading."""

    def __init__(self, path: Path, assignment: Assignment) -> None:
        self._table, self._total = Table(path), sum(assignment.points.values())
        self._sheet: Gradebook | Worksheet
        if is_gradebook(self._table):
            self._sheet = Gradebook(self._table, assignment)
        elif is_worksheet(self._table):
            self._sheet = Worksheet(self._table, assignment.column)
        else:
            raise Refusal(
                f"{path} is neither a Canvas gradebook, which has the columns ID and Section, nor a Moodle "
                "grading worksheet, whose rows start like “Participant 123”. Export it again. In Moodle, "
                "first turn on “Offline grading worksheet”, under the assignment's Feedback types."
            )

    @property
    def canvas_names(self) -> dict[str, str]:
        """Each student's name by their Canvas id, which tells an id from other numbers in a file's name."""
        return {each.id: each.name for each in self._sheet.people if self._sheet.system == "canvas"}

    def fill(self, grades: Sequence[Grade]) -> tuple[bytes, list[str]]:
        """The file with the grades in it, and what the instructor should know."""
        table, sheet, lists = self._table, self._sheet, defaultdict(list)
        claims: dict[str, list[Grade]] = defaultdict(list)
        for grade, found in zip(grades, self._owners(grades), strict=True):
            if isinstance(found, str) or not found:
                lists[found or _UNKNOWN].append(grade.student)
            else:
                for number in {person.id for person in found}:
                    claims[number].append(grade)
        scale = sheet.maximum / self._total if sheet.maximum and self._total else 1
        comma = table.has_decimal_commas()
        for person in sheet.people:
            before, own = table.get(person.row, sheet.column), claims[person.id]
            if not own:
                lists["Students without a submission, left as they were"].append(person.label)
            elif len(own) > 1:
                both = " and ".join(grade.student for grade in own)
                lists["Students with several submissions, left as they were"].append(
                    f"{person.label}: {both}"
                )
            elif own[0].held:
                lists["Students whose mark is in doubt, left as they were"].append(person.label)
            elif before.upper() in _LEFT_ALONE:
                title = (
                    "Students who are excused or not assigned, or whose grades are hidden, left as they were"
                )
                lists[title].append(person.label)
            else:
                after = format_points(own[0].total * scale)
                if own[0].total > self._total and sheet.system == "moodle":
                    lists["Grades above the maximum, which Moodle may refuse"].append(person.label)
                if parse_points(before) != float(after):
                    table.set(person.row, sheet.column, after.replace(".", ",") if comma else after)
                    if before:
                        lists["Grades that were replaced"].append(f"{person.label}: {before} by {after}")
        scaled = (
            f"Totals out of {format_points(self._total)} are scaled to {format_points(self._total * scale)}."
        )
        listed = [f"{title} ({len(names)}):\n  " + "\n  ".join(names) for title, names in lists.items()]
        return table.to_bytes(sheet.written_columns), [*sheet.remarks, *[scaled] * (scale != 1), *listed]

    def _owners(self, grades: Sequence[Grade]) -> list[list[Person] | str]:
        """For each grade, whose it is, or why that cannot be told."""
        by_login = defaultdict(list)
        for person in self._sheet.people:
            for login in person.logins:
                by_login[login].append(person)
        downloaded = self._sheet.owners([grade for grade in grades if grade.system == self._sheet.system])

        def owners(grade: Grade) -> list[Person] | str:
            if grade.system:
                return downloaded.get(grade, [])
            people = by_login[folded(grade.student)]
            return people if len({person.id for person in people}) == 1 else []

        return list(map(owners, grades))
