"""Read the names that Canvas gives to downloaded files: `name_[LATE_]user_attachment_file`."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from .people import shares_a_word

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
    is_likely: bool
    """Whether the roster, or the size of the numbers, says that they are Canvas's ids."""


def canvas_names(files: Collection[str], people: Mapping[str, str]) -> dict[str, CanvasName]:
    """The likeliest reading of each name that has Canvas's form. `people` has the roster's names by id."""
    readings = {file: list(_readings(file, people)) for file in files}
    return {file: _likeliest(each, people) for file, each in readings.items() if each}


def _readings(file: str, people: Mapping[str, str]) -> Iterator[CanvasName]:
    def reading(name: str, found: re.Match[str]) -> CanvasName:
        number, attachment = found["id"], int(found["attachment"] or 0)
        is_large = len(number) > 1 and not number.startswith("0") and not 0 < attachment < 100
        is_likely = is_large or (number in people and shares_a_word(name, people[number]))
        return CanvasName(
            name, number, attachment, found["file"] or found["page"], bool(found["late"]), is_likely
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
    listed = [each for each in readings if each.id in people]
    if named := [each for each in listed if shares_a_word(each.name, people[each.id])]:
        return named[0]
    first, *others = listed or readings
    # A team's number is short, and an attachment's id is seldom shorter than a user's.
    later = [each for each in others if len(first.id) < len(each.id) <= len(str(each.attachment))]
    return later[0] if later and (listed or len(first.id) <= 2) else first
