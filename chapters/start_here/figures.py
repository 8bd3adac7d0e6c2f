"""Figures for the opening notebook."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from jaxbook.plots import BLUE, GREY, INK, ORANGE, tint
from jaxbook.plots.canvas import chart
from jaxbook.plots.style import BESIDE


def plot_flights(flights: Mapping[str, Any], height: float, ax: Axes | None = None) -> Axes:
    """The path of each throw, as (points, 2) positions, from a cliff of this height."""
    ax = chart(ax, 7, 3.4)
    for (label, path), dashes in zip(flights.items(), ["-", "--", "-.", ":"], strict=False):
        ax.plot(*np.asarray(path).T, dashes, label=label)
    ax.fill_between([-3, 0], 0, height, color=tint(GREY))
    ax.set(xlabel="distance in m", ylabel="height in m", xlim=(-3, None), ylim=(0, None), aspect="equal")
    ax.legend(title="angle", **BESIDE)
    return ax


def plot_calls(calls: Sequence[tuple[str, bool]], ax: Axes | None = None) -> Axes:
    """The stages that each call of a jitted function goes through, given whether it was traced."""
    ax = chart(ax, 7.5, 0.3 + 0.55 * len(calls))
    stages = ["trace your Python", "compile the jaxpr", "run the program"]
    for row, (label, traced) in enumerate(calls):
        ax.text(-0.6, row, label, ha="right", va="center")
        for column, stage in enumerate(stages):
            if traced or column == 2:
                box = {"boxstyle": "round,pad=0.5", "fc": tint(BLUE if column == 2 else ORANGE), "lw": 0}
                ax.text(column, row, stage, ha="center", va="center", bbox=box)
        arrows = [(0.4, 0.6), (1.4, 1.6)] if traced else [(-0.4, 1.6)]
        for start, end in arrows:
            ax.annotate("", (end, row), (start, row), arrowprops={"arrowstyle": "->", "color": INK})
        if not traced:
            ax.text(0.5, row - 0.1, "these shapes have been seen", ha="center", va="bottom", fontsize=9)
    ax.set(xlim=(-1.6, 2.5), ylim=(len(calls) - 0.5, -0.5))
    ax.set_axis_off()
    return ax


def plot_tangents(angles: Any, distances: Any, slopes: Any, every: int, ax: Axes | None = None) -> Axes:
    """Distance against angle, with the tangent at every so many points."""
    ax = chart(ax, 7, 3.2)
    ax.plot(angles, distances, color=tint(BLUE), lw=5)
    reach = np.array([-4.5, 4.5])
    chosen = slice(every // 2, None, every)
    for angle, distance, slope in zip(angles[chosen], distances[chosen], slopes[chosen], strict=True):
        ax.plot(angle + reach, distance + slope * reach, color=INK, lw=1.3)
        ax.plot(angle, distance, "o", color=INK, ms=4)
        label, offset = f"{slope:+.2f}".replace("-", "−"), (-12 * np.sign(slope), 9)
        ax.annotate(label, (angle, distance), offset, textcoords="offset points", ha="center")
    ax.set(xlabel="angle in degrees", ylabel="distance in m", ylim=(0, 1.2 * np.max(distances)))
    return ax


def plot_best_angles(heights: Any, found: Any, exact: Any, ax: Axes | None = None) -> Axes:
    """The best angle for each height, as found by climbing and by the formula."""
    ax = chart(ax, 7, 3.2)
    ax.plot(heights, exact, color=ORANGE, label="the exact formula")
    ax.plot(heights, found, "o", color=BLUE, ms=5, label="found with grad")
    ax.set(xlabel="height of the cliff in m", ylabel="best angle in degrees")
    ax.legend()
    return ax
