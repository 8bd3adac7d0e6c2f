"""A feedback page for each student, and one page on the class."""

import base64
import io
import re
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ... import boxes
from ...files import write_atomically
from ...plots import BLUE, GREY, ORANGE, PURPLE, tint
from ..points import format_points
from ..running.conditions import Conditions
from ..running.marking import Mark
from ..running.store import Record, file_name
from ..setting.assignment import Assignment
from .grades import Grade
from .overrides import Override

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters |= {"points": format_points, "code": boxes.inline}
_BARS = {
    "passed": (tint(BLUE, 0.6), ("passed",)),
    "failed": (ORANGE, ("failed", "tampered")),
    "hung or crashed": (PURPLE, ("stopped",)),
    "not attempted": (tint(GREY), ("not started", "missing")),
}
_MISTAKES_SHOWN = 5


class Pages:
    """Takes one student at a time, and keeps only counts, so that a large class needs little memory."""

    def __init__(self, assignment: Assignment, out: Path) -> None:
        self._assignment, self._out = assignment, out
        self._common = {"title": assignment.title, "possible": sum(assignment.points.values())}
        self._statuses: dict[str, Counter[str]] = {name: Counter() for name in assignment.points}
        self._gists: dict[str, Counter[str]] = {name: Counter() for name in assignment.points}
        self._examples: dict[tuple[str, str], tuple[str, str]] = {}
        self.files: dict[str, str] = {}
        self.narrow: dict[str, list[str]] = {}
        """For each exercise, the students who only just missed its tolerance."""
        self._unprotected = 0
        self._taken: set[str] = set()
        (out / "feedback").mkdir(exist_ok=True)

    def write_student(self, record: Record, grade: Grade, overrides: Mapping[str, Override]) -> None:
        """Write the student's page, and count their marks for the class's."""
        shown = []
        for (name, worth), earned in zip(self._assignment.points.items(), grade.points, strict=True):
            mark = record.marks.get(
                name, Mark("missing", "This question was set after the submission was graded.")
            )
            shown.append(_box(name, mark, earned or 0, worth, overrides.get(name)))
            self._statuses[name][mark.status] += 1
            if mark.narrow:
                self.narrow.setdefault(name, []).append(record.student)
            if mark.gist:
                kind = re.sub(r"\d[\d,]*", "", mark.gist)  # One mistake can show with different sizes.
                self._gists[name][kind] += 1
                self._examples.setdefault((name, kind), (mark.gist, record.student))
        self._unprotected += any(mark.exercise and not mark.isolated for mark in record.marks.values())
        penalty = None if "penalty" in self._assignment.points else overrides.get("penalty")
        page = _TEMPLATES.get_template("student.html").render(
            **self._common,
            grade=grade,
            remark=_remark(overrides.get("total"), "the total"),
            penalty=_penalty_remark(penalty, overrides.get("total")),
            notes=record.notes + record.problems,
            boxes=shown,
        )
        stem = file_name(record.student)
        while stem.casefold() in self._taken:  # On macOS, Ada.html and ada.html are one file.
            stem += "_"
        self._taken.add(stem.casefold())
        self.files[record.student] = f"{stem}.html"
        path = self._out / "feedback" / self.files[record.student]
        if not path.exists() or path.read_bytes() != page.encode(errors="replace"):
            write_atomically(path, page)

    def write_class(self, grades: Sequence[Grade], conditions: Conditions) -> None:
        """Write class.html, once every student's page is written."""
        totals = [grade.total for grade in grades]
        mistakes = {
            name: [(count, *self._examples[name, kind]) for kind, count in gists.most_common(_MISTAKES_SHOWN)]
            for name, gists in self._gists.items()
        }
        passed = ", ".join(f"{counts['passed']} passed {name}" for name, counts in self._statuses.items())
        page = _TEMPLATES.get_template("class.html").render(
            **self._common,
            grades=grades,
            mean=statistics.fmean(totals),
            median=statistics.median(totals),
            chart=base64.b64encode(_chart(self._statuses)).decode(),
            description=f"A bar for each question. Of {len(grades)} students, {passed}.",
            mistakes=mistakes,
            pages=self.files,
            narrow=self.narrow,
            conditions=conditions,
            unprotected=self._unprotected,
        )
        write_atomically(self._out / "class.html", page)


def _box(name: str, mark: Mark, earned: float, worth: float, override: Override | None) -> str:
    colour = boxes.GREEN if mark.passed else boxes.RED if mark.gist else boxes.GREY
    heading = f"{'✓' if mark.passed else '✗'} `{name}`: {format_points(earned)} of {format_points(worth)}"
    paragraphs = [_remark(override, "these points"), *mark.message.split("\n\n")]
    return boxes.box(heading, filter(None, paragraphs), colour)


def _remark(override: Override | None, what: str) -> str:
    if not override:
        return ""
    comment = f"Your instructor writes: {override.comment}" * bool(override.comment)
    return f"{f'Your instructor set {what}.' * (override.points is not None)} {comment}".strip()


def _penalty_remark(penalty: Override | None, total: Override | None) -> str:
    if not penalty:
        return ""
    applies = penalty.points and (not total or total.points is None)
    taken = f"A penalty of {format_points(penalty.points or 0)} was taken off." if applies else ""
    return f"{taken} {_remark(Override(None, penalty.comment), '')}".strip()


def _chart(statuses: Mapping[str, Counter[str]]) -> bytes:
    figure = Figure(figsize=(8, 1.1 + 0.4 * len(statuses)), layout="constrained")
    ax = figure.subplots()
    names = [f"{number}. {name}" for number, name in enumerate(statuses, start=1)]
    left = np.zeros(len(statuses))
    largest = max(counts.total() for counts in statuses.values())
    for label, (colour, kinds) in _BARS.items():
        widths = [sum(counts[kind] for kind in kinds) for counts in statuses.values()]
        bars = ax.barh(names, widths, left=left, color=colour, label=label)
        ax.bar_label(bars, [str(width) * (width > largest / 40) for width in widths], label_type="center")
        left += widths
    ax.invert_yaxis()
    ax.set(xlabel="students", xlim=(0, largest))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(_BARS), frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130, facecolor="white")
    return image.getvalue()
