"""Figures for the performance chapter."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from jaxbook.plots.canvas import arrow, canvas, cell, chart, write
from jaxbook.plots.style import BLUE, GREEN, GREY, INK, MUTED, ORANGE, PALETTE, PURPLE, RED, tint
from jaxbook.timing import Timing, format_seconds

_TOOLS = {"NumPy": ORANGE, "Numba": GREEN, "JAX": BLUE}


def _colour(name: str) -> str:
    return next((colour for tool, colour in _TOOLS.items() if name.startswith(tool)), GREY)


def _label_seconds(axis: Any) -> None:
    axis.set_major_formatter(FuncFormatter(lambda seconds, _: format_seconds(seconds)))
    axis.set_minor_formatter(NullFormatter())


def plot_sensors(raw: Any, filtered: Any, ax: Axes | None = None) -> Axes:
    """The start of a few signals, before and after a filter."""
    ax = chart(ax, 7.5, 3.0)
    delay = (raw.shape[1] - filtered.shape[1]) // 2
    for row, (before, after) in enumerate(zip(raw, filtered, strict=True)):
        ax.plot(before[:400] - 5 * row, color=tint(GREY, 0.7), lw=0.8, label="recorded" * (row == 0))
        ax.plot(
            delay + np.arange(400 - delay),
            after[: 400 - delay] - 5 * row,
            color=BLUE,
            label="filtered" * (row == 0),
        )
    ax.set_yticks(-5 * np.arange(len(raw)), [f"sensor {row}" for row in range(len(raw))])
    ax.set_xlabel("sample")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2)
    return ax


def plot_times(
    times: Mapping[str, Timing | float], floor: Timing | None = None, ax: Axes | None = None
) -> Axes:
    """A dot for each time on a logarithmic scale, with the middle half of its calls as a bar."""
    ax = chart(ax, 7.5, 0.9 + 0.36 * len(times))
    medians = [time.median if isinstance(time, Timing) else time for time in times.values()]
    for row, ((name, time), median) in enumerate(zip(times.items(), medians, strict=True)):
        low, high = time.spread if isinstance(time, Timing) else (median, median)
        ax.axhline(row, color=tint(GREY, 0.25), lw=0.8, zorder=0)
        ax.plot([low, high], [row, row], color=tint(_colour(name), 0.5), lw=7, solid_capstyle="butt")
        ax.plot(median, row, "o", color=_colour(name), ms=8)
        label: dict[str, Any] = {"textcoords": "offset points", "va": "center", "backgroundcolor": "white"}
        ax.annotate(format_seconds(median), (high, row), (10, 0), **label)
    if floor:
        medians.append(floor.median)
        ax.axvline(floor.median, color=INK, ls=":", lw=1.2, zorder=1)
        ax.text(floor.median, -0.65, f"the floor: {format_seconds(floor.median)}", ha="center", va="bottom")
    ax.set(xscale="log", xlim=(min(medians) / 3, max(medians) * 5), ylim=(len(times) - 0.4, -0.6))
    ax.set_yticks(range(len(times)), list(times))
    ax.set_xlabel("time for one call (logarithmic; further left is faster)")
    _label_seconds(ax.xaxis)
    return ax


def plot_calls(timing: Timing, ax: Axes | None = None) -> Axes:
    """The time of each call in a measurement, and the median of those after the first."""
    ax = chart(ax, 7, 2.7)
    ax.plot(0, timing.first, "o", color=RED, label="the first call")
    ax.plot(1 + np.arange(len(timing.runs)), timing.runs, "o", ms=4, color=BLUE, label="later calls")
    ax.axhline(
        timing.median, color=INK, ls=":", lw=1.2, label=f"their median, {format_seconds(timing.median)}"
    )
    ax.set(xlabel="call", ylabel="time", yscale="log")
    ax.legend()
    _label_seconds(ax.yaxis)
    return ax


def plot_scaling(
    races: Mapping[int, Mapping[str, Timing]], xlabel: str, first: bool = False, ax: Axes | None = None
) -> Axes:
    """Each entrant's typical time, or the time that it spent compiling, against the size of the job."""
    ax = chart(ax, 7, 3.0)
    names = list(dict.fromkeys(name for times in races.values() for name in times))
    for name, colour, marker in zip(
        names, (ORANGE, PURPLE, BLUE) if "NumPy" in names else (PURPLE, BLUE, RED), "s^o", strict=False
    ):
        points = [(size, times[name]) for size, times in races.items() if name in times]
        seconds = [timing.compilation if first else timing.median for _, timing in points]
        ax.loglog([size for size, _ in points], seconds, marker=marker, color=colour, label=name)
    ax.set(xlabel=xlabel, ylabel="time to compile" if first else "time for one call")
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if first else (1,)))
    ax.legend()
    _label_seconds(ax.yaxis)
    return ax


def plot_break_even(times: Mapping[str, Timing], ax: Axes | None = None) -> Axes:
    """The total time of each entrant against the number of calls, with its compilation included."""
    ax = chart(ax, 7, 2.9)
    calls = np.geomspace(1, 10**4, 200)
    for name, timing in times.items():
        ax.loglog(calls, timing.compilation + calls * timing.median, color=_colour(name), label=name)
    ax.set(xlabel="number of calls", ylabel="total time")
    ax.legend()
    _label_seconds(ax.yaxis)
    return ax


def plot_shifted_slices(signal: Sequence[float], kernel: Sequence[float], ax: Axes | None = None) -> Axes:
    """A convolution as a sum of slices of the signal, each multiplied by one tap."""
    length, right = len(signal) - len(kernel) + 1, len(signal) + 5.0
    ax = canvas(ax, right + length, len(kernel) + 2.3)
    write(ax, len(signal) / 2, 0.3, "the slice that each tap meets", 0.38)
    write(ax, right + length / 2, 0.3, "products", 0.38)
    for tap, (weight, colour) in enumerate(zip(kernel, PALETTE, strict=False)):
        y = 0.8 + tap
        for i, value in enumerate(signal):
            cell(ax, i, y, value, colour if tap <= i < tap + length else tint(GREY, 0.35))
        write(ax, len(signal) + 1.5, y + 0.5, f"× {weight:g}, tap {tap}", 0.36)
        arrow(ax, (right - 1.9, y + 0.5), (right - 0.2, y + 0.5), colour)
        for i in range(length):
            cell(ax, right + i, y, weight * signal[tap + i], colour)
    write(ax, right - 1.3, len(kernel) + 1.7, "their sum", 0.38)
    for i, total in enumerate(np.correlate(signal, kernel)):
        cell(ax, right + i, len(kernel) + 1.2, total, GREY)
    return ax


def plot_layouts(ax: Axes | None = None) -> Axes:
    """Where in memory one time step finds its samples, for each order of the two axes."""
    sensors, steps, left = 3, 5, 5.2
    ax = canvas(ax, left + sensors * steps, 4.3)
    layouts = {
        "shape (sensor, time)": [(sensor, step) for sensor in range(sensors) for step in range(steps)],
        "shape (time, sensor)": [(sensor, step) for step in range(steps) for sensor in range(sensors)],
    }
    for row, (name, order) in enumerate(layouts.items()):
        y = 0.2 + 1.6 * row
        write(ax, 0, y + 0.5, name, 0.42, ha="left")
        for place, (sensor, step) in enumerate(order):
            cell(ax, left + place, y, f"{'ABC'[sensor]}{step}", BLUE if step == 1 else tint(GREY, 0.35))
    arrow(ax, (left, 3.3), (left + sensors * steps, 3.3), MUTED)
    write(
        ax,
        left + sensors * steps / 2,
        3.8,
        "position in memory (B1 is sensor B at time 1)",
        0.38,
        color=MUTED,
    )
    return ax


def plot_work(alarms: Any, samples: int, ax: Axes | None = None) -> Axes:
    """For each sensor, the samples that a search needs, and those that a whole-array program also reads."""
    ax = chart(ax, 7.5, 3.0)
    needed = np.where(np.asarray(alarms) < 0, samples, np.asarray(alarms) + 1)
    rows = np.arange(len(needed))
    ax.barh(rows, needed, color=GREEN, label="needed, up to the first alarm")
    ax.barh(rows, samples - needed, left=needed, color=tint(BLUE, 0.3), label="read all the same")
    ax.set(xlabel="sample", ylabel="sensor", xlim=(0, samples), ylim=(len(rows) - 0.4, -0.6), yticks=rows)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2)
    return ax


def plot_scoreboard(jobs: Mapping[str, Mapping[str, Timing]], ax: Axes | None = None) -> Axes:
    """For each job, how many times slower each tool's best entry is than the winner."""
    ax = chart(ax, 7.5, 3.0)
    for offset, (tool, colour) in enumerate(_TOOLS.items()):
        ratios = [
            min(timing.median for name, timing in times.items() if name.startswith(tool))
            / min(timing.median for timing in times.values())
            for times in jobs.values()
        ]
        bars = ax.bar(np.arange(len(jobs)) + 0.27 * (offset - 1), ratios, 0.25, color=colour, label=tool)
        ax.bar_label(bars, [f"{ratio:.1f}×" for ratio in ratios], padding=2)
    ax.set_xticks(range(len(jobs)), list(jobs))
    ax.set_ylabel("time ÷ the winner's time")
    ax.margins(y=0.12)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=3)
    return ax
