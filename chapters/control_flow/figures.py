"""Figures for the chapter on branches and loops."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, SKY, Panel, plot_arrays, tint
from jaxbook.plots.canvas import arrow, box, canvas, cell, chart, write
from jaxbook.plots.style import BESIDE, MUTED

_MODES = ("off", "eco", "comfort")
_MODE_COLOURS = (BLUE, GREEN, ORANGE)
_IDLE = tint(GREY, 0.2)


def _day_chart(modes: Any, ax: Axes | None) -> tuple[Axes, np.ndarray]:
    """A chart of 24 hours with each stretch of one mode named, and the hour at the edge of each step."""
    modes = np.asarray(modes)
    ax, edges = chart(ax, 8, 3.2), np.linspace(0, 24, len(modes) + 1)
    changes = [0, *(np.flatnonzero(np.diff(modes)) + 1), len(modes)]
    for first, last in zip(changes, changes[1:], strict=False):
        mode, middle = modes[first], (edges[first] + edges[last]) / 2
        ax.axvspan(edges[first], edges[last], color=tint(_MODE_COLOURS[mode], 0.13), lw=0)
        ax.text(middle, 1.02, _MODES[mode], ha="center", color=MUTED, transform=ax.get_xaxis_transform())
    ax.set(xlabel="hour of the day", ylabel="temperature in °C", xlim=(0, 24), xticks=range(0, 25, 3))
    return ax, edges


def _heat_strip(ax: Axes, edges: np.ndarray, heats: np.ndarray) -> None:
    """Bars in a panel of their own below the temperatures, with a scale in kW."""
    (low, high), most = ax.get_ylim(), float(heats.max())
    ticks = [tick for tick in ax.get_yticks() if low <= tick <= high]
    ax.set(yticks=ticks, ylim=(low - (high - low) / 3, high))
    strip = ax.inset_axes((0, 0, 1, 0.25), xlim=(0, 24), ylim=(0, 1.3 * most), xticks=[])
    strip.fill_between(edges, np.append(heats, 0), step="post", color=tint(RED, 0.7), lw=0)
    strip.set_yticks([0, most / 2, most], [f"{kw:.2g} kW" for kw in (0, most / 2, most)])
    strip.tick_params(axis="y", colors=RED)
    strip.spines["top"].set_visible(True)
    strip.text(1.02, 0.4, "boiler output", color=RED, va="center", transform=strip.transAxes)
    ax.yaxis.label.set_y(0.625)


def plot_day(modes: Any, curves: Mapping[str, Any], heats: Any = None, ax: Axes | None = None) -> Axes:
    """Temperatures through the day, with the boiler's output as a strip along the bottom."""
    ax, edges = _day_chart(modes, ax)
    for (label, values), colour in zip(curves.items(), (INK, PURPLE, BLUE), strict=False):
        ax.plot(edges[1:], values, color=colour, label=label)
    if heats is not None:
        _heat_strip(ax, edges, np.asarray(heats))
    ax.legend(**BESIDE)
    return ax


def plot_street(modes: Any, leaks: Any, insides: Any, ax: Axes | None = None) -> Axes:
    """One temperature curve for each house."""
    ax, edges = _day_chart(modes, ax)
    for leak, inside, colour in zip(leaks, insides, (BLUE, ORANGE, GREEN, PURPLE, SKY, RED), strict=False):
        ax.plot(edges[1:], inside, color=colour, lw=1.5, label=f"{leak:.2f}")
    ax.legend(title="leak, kW/°C", **BESIDE)
    return ax


def plot_branching(ax: Axes | None = None) -> Axes:
    """The paths through a `cond` while it is traced, and when it runs."""
    ax = canvas(ax, 18, 5.4)
    for x, title, both in (
        (4, "while tracing: no value yet", True),
        (14, "when it runs: inside = 15", False),
    ):
        write(ax, x, 0.2, title, 0.38, weight="bold")
        box(ax, x, 1.3, (3.4, 0.8), "inside < 20", tint(BLUE))
        box(ax, x, 4.9, (3.4, 0.8), "one float32" if both else "8.0", tint(BLUE))
        for side, name, answer, used in ((-1, "burn", "true", True), (1, "rest", "false", both)):
            colour, line = (INK, "-") if used else (tint(GREY, 0.7), ":")
            text = f"{name}: {'recorded' if both else 'runs' if used else 'skipped'}"
            box(ax, x + 2 * side, 3.1, (3.4, 0.8), text, tint(ORANGE) if used else _IDLE)
            arrow(ax, (x + 0.6 * side, 1.7), (x + 2 * side, 2.7), colour, ls=line)
            arrow(ax, (x + 2 * side, 3.5), (x + 0.6 * side, 4.5), colour, ls=line)
            write(ax, x + 2.1 * side, 2.05, answer, 0.3, color=MUTED)
    return ax


def plot_switch(indices: Sequence[int], ax: Axes | None = None) -> Axes:
    """The branch that each index reaches."""
    ax = canvas(ax, 3 + 2 * len(indices), 3.6)
    write(ax, 0, 0.5, "index", 0.36, ha="left")
    write(ax, 0, 3.1, "branch", 0.36, ha="left")
    centres = {index: 3.5 + 2 * position for position, index in enumerate(indices)}
    for index, x in centres.items():
        branch = int(np.clip(index, 0, len(_MODES) - 1))
        cell(ax, x - 0.5, 0, index, _MODE_COLOURS[branch] if index == branch else GREY)
        end = centres[branch] + 0.3 * (index - branch)
        arrow(ax, (x, 1), (end, 2.7), INK if index == branch else RED)
    for branch, name in enumerate(_MODES):
        box(ax, centres[branch], 3.1, (1.8, 0.8), name, tint(_MODE_COLOURS[branch]))
    return ax


def plot_selection(which: Any, candidates: Any, chosen: Any, ax: Axes | None = None) -> Axes:
    """The candidate arrays of `select_n`, with the entry that is taken from each column outlined."""
    colours = np.array(_MODE_COLOURS)[np.asarray(which)]
    rows: list[list[Panel | str]] = [["index", Panel(which, colours=colours, caption="")]]
    for mode, candidate in enumerate(candidates):
        taken = np.asarray(which) == mode
        panel = Panel(candidate, colours=np.where(taken, colours, "0.7"), highlight=taken, caption="")
        rows.append([f"{mode}: {_MODES[mode]}", panel])
    return plot_arrays(*rows, ["result", Panel(chosen, colours=colours, caption="")], ax=ax)


def plot_branch_work(calls: Mapping[str, tuple[Any, bool]], ax: Axes | None = None) -> Axes:
    """For each (modes, whether a real branch is left): which branches each house computes and keeps."""
    houses = max(len(modes) for modes, _ in calls.values())
    ax = canvas(ax, 2 + (houses + 1.5) * len(calls), 6.3)
    for mode, name in enumerate(_MODES):
        write(ax, 1.7, 1.5 + mode, name, 0.34, ha="right")
    for panel, (title, (modes, lazy)) in enumerate(calls.items()):
        left = 2 + (houses + 1.5) * panel
        write(ax, left + houses / 2, 0.3, title, 0.36)
        write(ax, left + houses / 2, 4.9, "house", 0.32, color=MUTED)
        for house, kept in enumerate(modes):
            write(ax, left + house + 0.5, 4.35, str(house), 0.3, color=MUTED)
            for mode in range(len(_MODES)):
                mark, colour = ("✓", GREEN) if mode == kept else ("", _IDLE) if lazy else ("×", RED)
                cell(ax, left + house, 1 + mode, mark, colour)
    key = "✓ computed and kept      × computed and thrown away      blank: never computed"
    write(ax, 1.25 + (houses + 1.5) * len(calls) / 2, 5.9, key, 0.32)
    return ax


def plot_growth(
    counts: Sequence[int], curves: Mapping[str, Sequence[float]], ylabel: str, ax: Axes | None = None
) -> Axes:
    """Curves against the number of steps."""
    ax = chart(ax, 4, 3)
    for (label, values), colour, marker in zip(curves.items(), (ORANGE, BLUE), "os", strict=False):
        ax.plot(counts, values, color=colour, marker=marker, ms=5, label=label)
    ax.set(xlabel="steps in the loop", ylabel=ylabel, xticks=counts)
    ax.set_ylim(0, 1.3 * max(map(max, curves.values())))
    ax.legend(loc="upper left")
    return ax


def plot_scan(start: float, xs: Any, carries: Any, ys: Any, ax: Axes | None = None) -> Axes:
    """A scan laid out flat, with the numbers that enter and leave each step."""
    ax = canvas(ax, 5.5 + 4 * len(xs), 5)
    for y, label, colour in ((0.5, "xs", GREEN), (2.5, "carry", BLUE), (4.5, "ys", ORANGE)):
        write(ax, 0, y, label, 0.38, ha="left", color=colour, weight="bold")
    cell(ax, 1.8, 2, start, BLUE)
    write(ax, 2.3, 3.4, "start", 0.3, color=MUTED)
    for index, (item, carry, output) in enumerate(zip(xs, carries, ys, strict=True)):
        x = 4.3 + 4 * index
        box(ax, x, 2.5, (1.4, 1), "step", _IDLE, outline=True)
        cell(ax, x - 0.5, 0, item, GREEN)
        cell(ax, x - 0.5, 4, output, ORANGE)
        cell(ax, x + 1.5, 2, carry, BLUE)
        arrow(ax, (x, 1), (x, 2), GREEN)
        arrow(ax, (x, 3), (x, 4), ORANGE)
        arrow(ax, (x - 1.5, 2.5), (x - 0.7, 2.5), BLUE)
        arrow(ax, (x + 0.7, 2.5), (x + 1.5, 2.5), BLUE)
    write(ax, 2.3 + 4 * len(xs), 3.4, "last carry", 0.3, color=MUTED)
    return ax


def plot_lockstep(leaks: Any, steps: Any, ax: Axes | None = None) -> Axes:
    """The steps that each house needs, and those that it spends waiting for the slowest."""
    ax, steps = chart(ax, 8, 2.8), np.asarray(steps)
    rows = np.arange(len(steps))
    ax.bar_label(ax.barh(rows, steps, color=BLUE), padding=3)
    ax.barh(rows, steps.max() - steps, left=steps, color=tint(RED, 0.3))
    ax.set_yticks(rows, [f"{leak:.2f}" for leak in leaks])
    ax.set(xlabel="steps of the batched loop", ylabel="leak, kW/°C", ylim=(len(steps) - 0.4, -0.6))
    ax.set_xlim(0, 1.07 * steps.max())
    key = [Patch(color=BLUE, label="needed"), Patch(color=tint(RED, 0.3), label="computed and\nthrown away")]
    ax.legend(handles=key, **BESIDE)
    return ax


def plot_loop_shapes(ax: Axes | None = None) -> Axes:
    """What flows into, between and out of the steps of a map, a fold, a scan and an unfold."""
    ax = canvas(ax, 21.5, 5.4)
    shapes = [
        ("map", "vmap, lax.map", True, False, True),
        ("fold", "fori_loop, scan", True, True, False),
        ("fold that records", "scan", True, True, True),
        ("unfold", "while_loop", False, True, False),
    ]
    for panel, (title, names, reads, carries, records) in enumerate(shapes):
        middle = 2.4 + 5.55 * panel
        write(ax, middle, 0.3, title, 0.42, weight="bold")
        write(ax, middle, 5, names, 0.38, family="monospace")
        for x in (middle - 1.4, middle, middle + 1.4):
            box(ax, x, 2.7, (0.7, 0.7), "" if reads else "?", _IDLE, outline=True)
            if reads:
                box(ax, x, 1.3, (0.7, 0.6), "x", tint(GREEN))
                arrow(ax, (x, 1.6), (x, 2.35), GREEN)
            if records:
                box(ax, x, 4.1, (0.7, 0.6), "y", tint(ORANGE))
                arrow(ax, (x, 3.05), (x, 3.8), ORANGE)
        for x in middle + np.array([-2.45, -1.05, 0.35, 1.75]) if carries else ():
            arrow(ax, (x, 2.7), (x + 0.7, 2.7), BLUE)
    return ax


def plot_two_modes(ax: Axes | None = None) -> Axes:
    """Forward mode carries a slope along with the loop. Reverse mode saves from each step, and comes back."""
    ax = canvas(ax, 19, 7.8)
    write(ax, 0, 1, "forward\nmode", 0.38, ha="left", weight="bold")
    write(ax, 0, 5.3, "reverse\nmode", 0.38, ha="left", weight="bold")
    for index in range(4):
        x = 4 + 3 * index
        for y, text, colour in ((0.55, "value", BLUE), (1.45, "slope", ORANGE), (3.6, "value", BLUE)):
            box(ax, x, y, (1.8, 0.8), text, tint(colour))
            if index:
                arrow(ax, (x - 2.1, y), (x - 0.9, y), colour)
        box(ax, x, 7, (1.8, 0.8), "slope", tint(ORANGE))
        if index:
            arrow(ax, (x - 0.9, 7), (x - 2.1, 7), ORANGE)
            box(ax, x - 1.5, 5.3, (1.8, 0.8), "saved", tint(PURPLE), outline=True)
            arrow(ax, (x - 1.5, 3.7), (x - 1.5, 4.9), GREY)
            arrow(ax, (x - 1.5, 5.7), (x - 1.5, 6.9), GREY)
    notes = {1: "one loop, and\nnothing to keep", 3.6: "first, the loop", 5.3: "a slot for each step"}
    for y, note in {**notes, 7: "then, back again"}.items():
        write(ax, 14.6, y, note, 0.36, ha="left")
    return ax


def plot_staircase(settings: Any, curves: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """A day's energy against the thermostat's setting."""
    ax = chart(ax, 7, 3)
    for (label, values), colour in zip(curves.items(), (BLUE, ORANGE), strict=False):
        ax.plot(settings, values, color=colour, label=label)
    ax.set(xlabel="setting in °C", ylabel="energy for the day in kWh")
    ax.legend(loc="upper left")
    return ax
