"""A grading worksheet from Moodle. Its headings are translated, so it is known by what its columns hold."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ..collecting.people import Person, can_be_one_name, folded, letters
from ..points import parse_points
from ..refusal import Refusal
from .grades import Grade
from .tables import Table

_PARTICIPANT = re.compile(r"(\D+)(\d+)")
_AFTER_MAXIMUM = 6  # Moodle puts at most so many columns there. A number further left is about the student.
_GROUP = ("group", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupa", "группа", "小组", "グループ")
_NO_TEAM = "Teams that do not match exactly one name in the worksheet's Group column, not entered"
_OTHER_NAME = (
    "Submissions whose number has another name in the worksheet, not entered. Is it this assignment's "
    "worksheet, and if these are teams, has it a Group column?"
)


def is_worksheet(table: Table) -> bool:
    """Whether the rows start like “Participant 123”, in some language, and not with logins such as s101."""
    found = _PARTICIPANT.fullmatch(table.get(table.body[0], 0)) if table.body else None
    return bool(found and (not found[1].isascii() or re.match(r"[A-Z][a-z]{4}", found[1])))


class Worksheet:
    """Its students, and the column of their grades."""

    system = "moodle"
    written_columns = None

    def __init__(self, table: Table, wanted: str | None) -> None:
        self._table = table
        self.remarks: list[str] = []
        self.people = self._find_people()
        self._word = letters(table.get(table.body[0], 0).rstrip("0123456789"))
        self.column, self.maximum = self._find_column(wanted)
        self._require_moodles_columns()

    def owners(self, grades: Sequence[Grade]) -> dict[Grade, list[Person] | str]:
        """Whose each grade from a Moodle download is, or why that cannot be told.

        A team's folder has its group's name and id, and that id may be any participant's number too.
        """
        names = {grade: grade.student.removesuffix(f"_{grade.id}") for grade in grades}
        column = self._group_column(set(map(letters, names.values())))
        by_id, by_group = defaultdict(list), defaultdict(list)
        for person in self.people:
            by_id[person.id].append(person)
            by_group[letters(self._table.get(person.row, column)) if column else None].append(person)

        def owners(grade: Grade) -> list[Person] | str:
            name, people = names[grade], by_id[grade.id]
            if column and (members := by_group[letters(name)]):
                groups = {
                    each: folded(self._table.get(each.row, column).replace("_", " ")) for each in members
                }
                exact = [each for each in members if groups[each] == folded(name)]
                return exact or (members if len(set(groups.values())) == 1 else _NO_TEAM)
            is_blind = letters(name).endswith((self._word, "participant"))
            if column:  # Before Moodle 4.1, each member had a folder, with the group's name and their own.
                is_own = any(letters(each.name) in letters(name) for each in people)
                return people if is_own or (people and is_blind) else _NO_TEAM
            agrees = is_blind or all(self._may_be(name, each) for each in people)
            return people if agrees else _OTHER_NAME

        return {grade: owners(grade) for grade in grades}

    def _may_be(self, name: str, person: Person) -> bool:
        """A name that an old zip or a guessed encoding may have garbled cannot contradict a number."""
        is_guessed = not self._table.encoding.lower().startswith("utf") and not person.name.isascii()
        return is_guessed or bool(re.search("[\u2500-\u259f]", name)) or can_be_one_name(name, person.name)

    def _group_column(self, names: set[str]) -> int | None:
        """It stands just before the grade, or before the marker."""
        for column in range(self.column - 1, max(1, self.column - 3), -1):
            cells = {letters(self._table.get(person.row, column)) for person in self.people}
            if folded(self._table.headings[column]) in _GROUP or (cells & names) - {""}:
                return column
        return None

    def _require_moodles_columns(self) -> None:
        """Someone's own table may have a mark before a constant too. In Moodle, “Yes” or “No” comes next."""
        table, first = self._table, self.column + 2
        later = [{table.get(each.row, n) for each in self.people} for n in (first, first + 1)]
        says_yes = any(
            len(cells) <= 2 and all(re.fullmatch(r"\D+", cell) for cell in cells) for cells in later
        )
        is_moodles = says_yes and len(table.headings) > first + 1
        if not is_moodles and self._word != "participant":
            raise Refusal(
                f"{table.path} is not a Moodle grading worksheet: after the maximum grade, it lacks the "
                "columns on whether the grade can be changed, and when it was. Export it again, whole."
            )

    def _find_people(self) -> list[Person]:
        table, people = self._table, []
        for row in table.body:
            if not (found := _PARTICIPANT.fullmatch(table.get(row, 0))):
                raise Refusal(
                    f"{table.path}, row {row + 1}: {table.get(row, 0)!r} is not like “Participant 123”."
                )
            emails = (folded(cell) for cell in table.rows[row] if re.fullmatch(r"\S+@\S+", cell))
            label = f"{table.get(row, 1)} ({found[0]})"
            people.append(Person(row, found[2], table.get(row, 1), label, frozenset([found[2], *emails])))
        return people

    def _find_column(self, wanted: str | None) -> tuple[int, float]:
        """The maximum grade is the same number in every row, and the grade stands just before it."""
        table = self._table
        cells = [[table.get(person.row, n) for person in self.people] for n in range(len(table.headings) + 1)]
        maxima = [
            numbers.pop() if len(numbers := set(map(parse_points, each))) == 1 else None for each in cells
        ]
        fitting = [
            n
            for n in range(1, len(table.headings))
            if maxima[n + 1] and all(cell in ("", "-") or parse_points(cell) is not None for cell in cells[n])
        ]
        named = [n for n in fitting if folded(table.headings[n]) == folded(wanted or "Grade")]
        # Where everyone has the same grade already, the column before that fits too.
        likely = [
            n for n in fitting if n + 1 not in fitting and n + 2 + _AFTER_MAXIMUM >= len(table.headings)
        ]
        columns = named if named or wanted else likely
        if len(columns) != 1:
            raise Refusal(
                f"In {table.path}, {len(columns) or 'no'} columns{f' headed {wanted!r}' * bool(wanted)} "
                "hold grades and stand before a maximum grade. The Moodle assignment must be graded in "
                "points, not on a scale. If it is, give the grade's heading as `column`, in the TOML file."
            )
        return columns[0], maxima[columns[0] + 1] or 0
