"""Read the names that Canvas gives to downloaded files: `name_[LATE_]user_attachment_file`."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from .people import is_in_canvas_name

RESUBMITTED = re.compile(r"(?:-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=\.[^-]*$)")
_END = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)" + _END)
_AFTER_NAME = re.compile(r"(?P<late>_LATE)?_(?P<id>\d+)" + _END)


class CanvasName(NamedTuple):
    """One reading of a file's name."""

    name: str
    id: str
    attachment: int
    file: str
    late: bool
    is_named: bool
    """Whether the roster has this name under this id."""

    @property
    def is_lookalike(self) -> bool:
        """Whether it is more like a date, or a course's code and a student's number, than Canvas's ids."""
        is_date = (
            re.fullmatch(r"(19|20)\d\d", self.id)
            and self.attachment <= 12
            and re.match(r"\d\d?\D", self.file)
        )
        is_course = re.fullmatch(r"[a-z]{1,4}", self.name) and len(self.id) + 4 <= len(str(self.attachment))
        return not self.is_named and self.name != "anon" and bool(is_date or is_course)


def canvas_names(files: Collection[str], people: Mapping[str, str]) -> dict[str, CanvasName]:
    """The likeliest reading of each name that has Canvas's form. `people` has the roster's names by id."""
    readings = {file: list(_readings(file, people)) for file in files}
    names = {file: _likeliest(each, people) for file, each in readings.items() if each}
    return {} if all(name.is_lookalike for name in names.values()) else names


def _readings(file: str, people: Mapping[str, str]) -> Iterator[CanvasName]:
    def reading(name: str, found: re.Match[str]) -> CanvasName:
        number, attachment = found["id"], int(found["attachment"] or 0)
        is_named = number in people and is_in_canvas_name(name, people[number])
        return CanvasName(
            name, number, attachment, found["file"] or found["page"], bool(found["late"]), is_named
        )

    if found := _ANONYMOUS.fullmatch(file):
        yield reading("anon", found)
        return
    for gap in re.finditer("_", file):
        name = file[: gap.start()]
        if not re.search("[A-Z]", name) and (found := _AFTER_NAME.fullmatch(file, gap.start())):
            yield reading(name, found)


def _likeliest(readings: list[CanvasName], people: Mapping[str, str]) -> CanvasName:
    """A name may end in a number, as in `team_1_4101_9001_quiz.py`, and a file may start with one."""
    if marked := [each for each in readings if each.late]:
        return marked[0]
    if named := [each for each in readings if each.is_named]:
        return named[0]
    if listed := [each for each in readings if each.id in people]:
        return max(listed, key=lambda each: (each.attachment > int(each.id), len(each.name)))
    first, *others = readings
    # A team's number is short, and an attachment's id is seldom shorter than a user's.
    later = [each for each in others if len(first.id) < len(each.id) <= len(str(each.attachment))]
    return later[0] if later and len(first.id) <= 2 else first
