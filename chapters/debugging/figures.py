"""Figures for the debugging chapter, and the made-up readings that it fits."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from traceback import FrameSummary
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from jaxbook.plots import BLUE, GREY, INK, ORANGE, PALETTE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import arrow, box, canvas, chart, write
from jaxbook.plots.style import BESIDE, MUTED

TRUE_LEAKS = np.array([0.02, 0.01, 0.12, 0.025])


def tower_readings(schedule: Any) -> np.ndarray:
    """Noisy levels, of shape (4, 60), from towers with the `TRUE_LEAKS`."""
    levels, history = np.full(4, 2.0), []
    for flow in np.resize(np.asarray(schedule, float), 60):
        levels = np.clip(levels + flow - TRUE_LEAKS * np.sqrt(levels), 0, 3)
        history.append(levels)
    return np.array(history).T + np.random.default_rng(12).normal(0, 0.03, (4, 60))


def _hourly(ax: Axes | None, ylabel: str = "level in metres", height: float = 2.8) -> Axes:
    ax = chart(ax, 8, height)
    ax.set(xlabel="hour", ylabel=ylabel, xticks=range(0, 61, 6))
    return ax


def plot_readings(readings: Any, ax: Axes | None = None) -> Axes:
    """Each tower's level against the hour."""
    ax = _hourly(ax)
    for tower, (row, marker) in enumerate(zip(readings, "osD^", strict=True)):
        ax.plot(row, marker=marker, ms=3, lw=1, color=PALETTE[tower], label=f"tower {tower}")
    ax.axhline(3, color=GREY, ls=":", lw=1, label="brim")
    ax.legend(**BESIDE)
    return ax


def plot_traceback(
    frames: Sequence[FrameSummary], is_yours: Callable[[FrameSummary], bool], ax: Axes | None = None
) -> Axes:
    """A traceback from top to bottom, with each run of JAX's frames folded into one thin bar."""
    runs = [(yours, list(run)) for yours, run in groupby(frames, is_yours)]
    last = [frame for frame in frames if is_yours(frame)][-1]
    height = sum(0.8 * len(run) if yours else 0.55 for yours, run in runs)
    ax = canvas(ax, 20, height)
    y = 0.0
    for yours, run in runs:
        if not yours:
            box(
                ax,
                10.2,
                y + 0.27,
                (15, 0.45),
                f"{len(run)} frames inside JAX",
                tint(GREY, 0.25),
                letters=0.27,
            )
            y += 0.55
            continue
        for frame in run:
            box(ax, 10.2, y + 0.4, (15, 0.7), "", tint(ORANGE if frame is last else BLUE), frame is last)
            write(ax, 2.5, y + 0.42, frame.name, 0.34, ha="right")
            write(ax, 2.9, y + 0.42, frame.line or "", 0.26, ha="left", family="monospace")
            if frame is last:
                write(ax, 17.9, y + 0.42, "← start here", 0.34, ha="left")
            y += 0.8
    write(ax, 17.9, 0.42, "first call", 0.3, ha="left", color=MUTED)
    return ax


def plot_call_times(seconds: Mapping[str, Sequence[float]], ax: Axes | None = None) -> Axes:
    """The time of each successive call, on a logarithmic axis."""
    ax = chart(ax, 7, 2.6)
    for (label, times), colour, marker in zip(seconds.items(), (ORANGE, BLUE), "so", strict=True):
        ax.semilogy(1000 * np.array(times), marker=marker, color=colour, label=label)
        ax.set_xticks(range(len(times)))
    ax.set(xlabel="update", ylabel="milliseconds")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.legend(**BESIDE)
    return ax


def plot_runs(
    runs: Mapping[str, Any], readings: Any = None, parting: int | None = None, ax: Axes | None = None
) -> Axes:
    """Up to two simulations of one tower, with its readings, and a line where something goes wrong."""
    ax = _hourly(ax)
    if readings is not None:
        ax.plot(readings, "o", ms=3, color=INK, label="readings")
    for (label, levels), colour, dashes in zip(runs.items(), (ORANGE, BLUE), ("-", "--"), strict=False):
        ax.plot(levels, color=colour, ls=dashes, label=label)
    if parting is not None:
        ax.axvline(parting, color=GREY, ls=":", label=f"hour {parting}")
    ax.legend(**BESIDE)
    return ax


def plot_flows_read(schedule: Any, hours: Any, flows: Any, ax: Axes | None = None) -> Axes:
    """The flow that each hour read, over the daily schedule that it should have read."""
    ax = _hourly(ax, "flow in metres an hour")
    hours = np.asarray(hours)
    ax.bar(hours, np.asarray(schedule)[hours % len(schedule)], color=tint(BLUE), label="the daily schedule")
    ax.plot(hours, flows, "o", ms=4, color=RED, label="schedule[hour]")
    ax.axvline(len(schedule) - 0.5, color=GREY, ls=":", label="end of the array")
    ax.legend(**BESIDE)
    return ax


def plot_print_order(towers: int, hours: int, ax: Axes | None = None) -> Axes:
    """The order in which each tower's hours are printed, by a loop over the towers and by `vmap`."""
    lines = np.arange(1, towers * hours + 1)
    looped, order = lines.reshape(towers, hours), lines.reshape(hours, towers).T
    style: dict[str, Any] = {"colour_axis": 0, "axis_names": ("tower", "hour"), "show_indices": True}
    return plot_arrays(
        [
            Panel(looped, "a loop over the towers", caption="one tower at a time", **style),
            Panel(order, "vmap over the towers", caption="one hour at a time", **style),
        ],
        ax=ax,
    )


def plot_history(leaks: Any, ax: Axes | None = None) -> Axes:
    """Each tower's estimate against the update, with a cross on its last finite value if it turns NaN."""
    ax = chart(ax, 7.5, 2.8)
    for tower, row in enumerate(np.asarray(leaks).T):
        ax.plot(row, ".-", color=PALETTE[tower], label=f"tower {tower}")
        if np.isnan(row).any():
            last = int(np.isnan(row).argmax()) - 1
            ax.plot(last, row[last], "X", color=INK, ms=9)
            ax.annotate("NaN from here on", (last, row[last]), (9, -3), textcoords="offset points")
    ax.set(xlabel="update", ylabel="estimated leak")
    ax.locator_params(axis="x", integer=True)
    ax.margins(y=0.12)
    ax.legend(**BESIDE)
    return ax


def plot_backward_spread(levels: Any, slopes: Any, ax: Axes | None = None) -> Axes:
    """The level at the start of each hour, marked by whether the slope with respect to it is finite."""
    levels, good = np.asarray(levels), np.isfinite(slopes)
    hours = np.arange(len(levels))
    ax = _hourly(ax, "level as the hour starts", 3.0)
    ax.plot(levels, color=tint(GREY), zorder=0)
    ax.plot(hours[good], levels[good], "o", ms=5, color=BLUE, label="finite slope")
    ax.plot(hours[~good], levels[~good], "X", ms=6, color=RED, label="infinite or NaN")
    top = levels.max() + 0.35
    ax.annotate("", (0, top), (hours[-1], top), arrowprops={"arrowstyle": "-|>", "color": INK})
    ax.text(hours[-1] / 2, top + 0.08, "the backward pass", ha="center")
    ax.set(ylim=(-0.2, top + 0.4), xlim=(-1, len(levels)))
    ax.legend(**BESIDE)
    return ax


def plot_blame(ax: Axes | None = None) -> Axes:
    """How `sqrt(0)` becomes a NaN in three operations, and which tool names which of them."""
    ax = canvas(ax, 18, 4.2)
    stages = [
        ("your code", "sqrt\n√0 = 0", BLUE, "the cause: its line is\nin the upper traceback"),
        ("its derivative", "div\n0.5 / 0 = ∞", ORANGE, "debug_infs\nstops here"),
        ("the chain rule", "mul\n0 × ∞ = NaN", RED, "debug_nans\nstops here"),
        ("your result", "scan\nreturns NaN", GREY, "or here, if the\nloop is compiled"),
    ]
    for index, (title, text, colour, remark) in enumerate(stages):
        x = 2 + 4.65 * index
        write(ax, x, 0.3, title, 0.34, color=MUTED)
        box(ax, x, 1.5, (3.4, 1.5), text, tint(colour), outline=index == 0, letters=0.4)
        write(ax, x, 3.6, remark, 0.34)
        arrow(ax, (x, 3.0), (x, 2.35), GREY)
        if index:
            arrow(ax, (x - 2.9, 1.5), (x - 1.75, 1.5))
    return ax


def plot_first_errors(leaks: Any, empty: Any, first_hour: int, ax: Axes | None = None) -> Axes:
    """A few hours for each leak: red where the check fails, and outlined for the failure that is kept."""
    rows: list[list[Panel | str]] = []
    for leak, failed in zip(leaks, np.asarray(empty), strict=True):
        panel = Panel(first_hour + np.arange(len(failed)), "" if rows else "hour", caption="")
        panel.colours, panel.highlight = np.where(failed, RED, "0.7"), failed & (failed.cumsum() == 1)
        rows.append(
            [
                f"leak {leak:.2f}",
                panel,
                "→",
                f"hour {first_hour + failed.argmax()}" if failed.any() else "no error",
            ]
        )
    return plot_arrays(*rows, ax=ax)


def plot_estimates(estimates: Mapping[str, Any], limit: float, ax: Axes | None = None) -> Axes:
    """Each tower's estimated leak by two programs, with the true leaks and the limit for a repair."""
    ax = chart(ax, 7.5, 2.8)
    towers = np.arange(len(TRUE_LEAKS))
    for (label, leaks), shift, colour in zip(estimates.items(), (-0.18, 0.18), (ORANGE, BLUE), strict=True):
        ax.bar(towers + shift, leaks, 0.34, color=colour, label=label)
    ax.hlines(TRUE_LEAKS, towers - 0.42, towers + 0.42, color=INK, label="true leak")
    ax.axhline(limit, color=GREY, ls=":", label="needs repair above this")
    ax.set(xlabel="tower", ylabel="leak", xticks=towers)
    ax.legend(**BESIDE)
    return ax


def plot_probes(leaks: Any, lowest: Any, found: Mapping[float, bool], ax: Axes | None = None) -> Axes:
    """The lowest level against the leak, and the leaks at which `diagnose` found something."""
    ax = chart(ax, 7.5, 2.7)
    ax.plot(leaks, lowest, color=GREY)
    for wanted, marker, colour, label in ((False, "o", BLUE, "no finding"), (True, "X", RED, "NaN gradient")):
        tried = [leak for leak in found if found[leak] == wanted]
        ax.plot(tried, np.interp(tried, leaks, lowest), marker, color=colour, ms=10, label=label)
    ax.set(xlabel="the leak given to diagnose", ylabel="lowest level in metres")
    ax.margins(y=0.12)
    ax.legend(**BESIDE)
    return ax
