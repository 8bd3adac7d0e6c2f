"""The outcome of a check, and how it shows itself in a terminal and in Jupyter."""

import base64
import io
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from .. import boxes
from .failures import Failure, WrongShape, WrongValues

Status = Literal["passed", "failed", "not started"]

_SYMBOLS: dict[Status, str] = {"passed": "✓", "failed": "✗", "not started": "○"}
_COLOURS: dict[Status, str] = {"passed": boxes.GREEN, "failed": boxes.RED, "not started": boxes.GREY}
_MOST_CELLS_DRAWN = 64


@dataclass(frozen=True, repr=False)
class Result:
    """What `check` found. It is true only if the answer passed."""

    name: str
    status: Status
    message: str
    failure: Failure | None = field(default=None, compare=False)
    """What the message puts into words. A result from another process has none."""

    def __reduce__(self) -> tuple[type, tuple[str, ...]]:
        return Result, (
            self.name,
            self.status,
            self.message,
        )  # A failure can hold any object of the learner's.

    @property
    def symbol(self) -> str:
        """The status as one character."""
        return _SYMBOLS[self.status]

    @property
    def passed(self) -> bool:
        """Whether the answer met every rule."""
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        gap = "\n\n" if self.status == "failed" else " "
        return f"{self.symbol} {self.name}: {self.status}.{gap}{self.message}"

    def _repr_html_(self) -> str:
        heading = f"{self.symbol} {self.name}: {self.status}"
        return boxes.box(heading, self.message.split("\n\n"), _COLOURS[self.status], self._picture())

    def _picture(self) -> str:
        if not isinstance(self.failure, WrongShape | WrongValues) or not self.failure.shows_arrays:
            return ""
        expected, actual = self.failure.expected, self.failure.actual
        wrong = self.failure.wrong if isinstance(self.failure, WrongValues) else None
        sizes = expected.size, actual.size
        if min(sizes) == 0 or not 1 < max(sizes) <= _MOST_CELLS_DRAWN or max(expected.ndim, actual.ndim) > 3:
            return ""
        from ..plots import BLUE, RED, Panel  # Only a failure pays for loading matplotlib.
        from ..plots.arrays import draw_offscreen

        colours = RED if wrong is None else np.where(wrong, RED, BLUE)
        figure = draw_offscreen(
            [
                Panel(expected, "expected", colours=BLUE, highlight=wrong, show_indices=True),
                Panel(actual, "returned", colours=colours, highlight=wrong, show_indices=True),
            ]
        )
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=100, facecolor="white")
        data = base64.b64encode(image.getvalue()).decode()
        alt = "The expected array beside the returned one, with any wrong entries outlined"
        return f'<img alt="{alt}" style="max-width: 100%" src="data:image/png;base64,{data}">'
