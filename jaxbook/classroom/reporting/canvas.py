"""A gradebook that was exported from Canvas."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ...contents import suggest
from ..collecting.people import Person, folded
from ..points import format_points, parse_points
from ..refusal import Refusal
from ..setting.assignment import Assignment
from .grades import Grade
from .tables import Table, as_text

_IDS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)", re.DOTALL)
_ANONYMOUS = (
    "Anonymous submissions, not entered. The gradebook does not have Canvas's anonymous ids. Turn anonymous "
    "grading off, and download the submissions and the gradebook again"
)


def is_gradebook(table: Table) -> bool:
    """Whether the table has Canvas's columns."""
    headings = list(map(folded, table.headings))
    return "id" in headings[:4] and "section" in headings


class Gradebook:
    """Its students, and the assignment's column, which is added if it is missing."""

    system = "canvas"

    def __init__(self, table: Table, assignment: Assignment) -> None:
        self._table, headings = table, list(map(folded, table.headings))
        self.remarks: list[str] = []
        self.people = self._find_people(headings.index("id"))
        self.column, self.maximum = self._find_column(assignment)
        # Canvas takes every cell that differs for a change, so an old export would undo later marks.
        self.written_columns = [*range(max(map(headings.index, ("id", "section"))) + 1), self.column]

    def owners(self, grades: Sequence[Grade]) -> dict[Grade, list[Person] | str]:
        """Whose each grade from a Canvas download is, or why that cannot be told."""
        by_id = defaultdict(list)
        for person in self.people:
            by_id[person.id].append(person)
        # An anonymous id has five random letters and digits, so now and then it looks like someone's own.
        hidden = {grade.id for grade in grades if grade.student == f"anon_{grade.id}"}
        if all(map(str.isdigit, hidden)) and [len(each) for each in hidden] != [5]:
            hidden = set()
        return {grade: _ANONYMOUS if grade.id in hidden else by_id[grade.id] for grade in grades}

    def _find_people(self, id_column: int) -> list[Person]:
        table, people = self._table, []
        columns = [n for n, heading in enumerate(table.headings) if heading in _IDS]
        for row in table.body:
            if number := table.get(row, id_column):
                name = ", ".join(filter(None, table.rows[row][:id_column]))
                logins = frozenset(folded(table.get(row, column)) for column in columns)
                people.append(Person(row, number, name, f"{name} ({number})", logins))
        return people

    def _find_column(self, assignment: Assignment) -> tuple[int, float | None]:
        table, wanted = self._table, assignment.column or assignment.title
        titles = [found[1] if (found := _ASSIGNMENT.fullmatch(each)) else each for each in table.headings]
        first = [folded(heading) for heading in table.headings].index("section") + 1
        columns = [
            n
            for n in range(first, len(titles))
            if folded(wanted) in (folded(titles[n]), folded(table.headings[n]))
        ]
        # This row's label is translated, and sorting may have moved it. That of "Manual Posting" is blank.
        students = {person.row for person in self.people}
        possible = next((row for row in table.body if row not in students and table.get(row, 0)), None)
        nearest = suggest(wanted, [each for each in table.headings if _ASSIGNMENT.fullmatch(each)])
        if len(columns) > 1:
            both = " and ".join(repr(table.headings[n]) for n in columns)
            raise Refusal(f"{table.path} has the columns {both}. Choose one with `column`, in the TOML file.")
        if columns:
            stated = "" if possible is None else table.get(possible, columns[0])
            if stated and parse_points(stated) is None:
                raise Refusal(
                    f"In {table.path}, the points possible for {wanted!r} are {stated!r}. Write them like "
                    "1000.00."
                )
            if not parse_points(stated):
                self.remarks.append(
                    f"The gradebook has no points possible for {wanted!r}, so the totals are not scaled."
                )
            return columns[0], parse_points(stated)
        if assignment.column:
            raise Refusal(f"{table.path} has no column {wanted!r}. {nearest}")
        column = max(map(len, table.rows))
        for row in table.body:
            table.set(row, column, "")
        table.set(table.header, column, as_text(wanted))
        if possible is not None:
            total = format_points(sum(assignment.points.values()))
            table.set(possible, column, total.replace(".", ",") if table.has_decimal_commas() else total)
        self.remarks.append(
            f"The gradebook has no column {wanted!r}, so one is added, which Canvas will take for a new "
            "assignment. "
            f"To fill in another, set `column` in the TOML file. {nearest}".strip()
        )
        return column, None
