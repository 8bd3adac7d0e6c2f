"""Figures for the chapter on random numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import arrow, box, canvas, chart, text_width, write
from jaxbook.plots.style import BESIDE, MUTED

_LETTERS, _LEVEL = 0.36, 1.6


def plot_journeys(delays: Any, slack: float, title: str = "", ax: Axes | None = None) -> Axes:
    """One bar for each journey, stacked from its legs' delays, with a cross on those that miss."""
    delays = np.asarray(delays)
    ax = chart(ax, 7.5, 3)
    journeys, ends = np.arange(len(delays)), delays.cumsum(axis=1)
    for leg, (delay, end) in enumerate(zip(delays.T, ends.T, strict=True)):
        ax.bar(journeys, delay, bottom=end - delay, color=PALETTE[leg], label=f"leg {leg + 1}")
    missed = ends[:, -1] > slack
    ax.plot(journeys[missed], ends[missed, -1] + 3, "x", color=INK, label="missed")
    ax.axhline(slack, color=INK, ls="--", lw=1)
    ax.set(xlabel="journey", ylabel="delay in minutes", title=title)
    ax.margins(x=0.01)
    if not title:
        ax.legend(reverse=True, **BESIDE)
    return ax


def plot_stream(numbers: Any, programs: Mapping[str, Sequence[str]], ax: Axes | None = None) -> Axes:
    """One stream of numbers, and who receives each of them under several orders of drawing."""
    names = list(dict.fromkeys(name for order in programs.values() for name in order))
    ax = canvas(ax, 7 + 2.4 * len(numbers), 1.3 * len(programs) + 1.3)
    write(ax, 5.6, 0.5, "the generator's stream", _LETTERS, ha="right")
    for position, number in enumerate(numbers):
        box(ax, 7.2 + 2.4 * position, 0.5, (2.2, 0.9), f"{number:.1f}", tint(GREY, 0.25))
    write(ax, 6.6 + 2.4 * len(numbers), 0.5, "…", _LETTERS)
    for row, (label, order) in enumerate(programs.items()):
        y = 2 + 1.3 * row
        write(ax, 5.6, y, label, _LETTERS, ha="right")
        for position, name in enumerate(order):
            text = f"{name} {numbers[position]:.1f}"
            box(ax, 7.2 + 2.4 * position, y, (2.2, 0.9), text, tint(PALETTE[names.index(name)]), letters=0.33)
    return ax


def plot_sampler(bits: Any, uniforms: Any, delays: Any, ax: Axes | None = None) -> Axes:
    """How each entry of a draw comes from the key and its own position, by way of bits."""
    count = len(bits)
    ax = canvas(ax, 18.5, 1.15 * count + 1.3)
    middle = 1.2 + 1.15 * (count - 1) / 2 + 0.5
    box(ax, 0.9, middle, (1.6, 0.9), "key", tint(ORANGE))
    columns = [
        (4.6, 2.0, "position", [str(i) for i in range(count)], GREY),
        (8.8, 3.0, "scrambled together:\n32 bits", [f"{int(x):032b}"[:8] + "…" for x in bits], BLUE),
        (13.0, 2.0, "as a fraction:\nuniform u", [f"{x:.3f}" for x in np.asarray(uniforms)], BLUE),
        (17.0, 2.0, "−5 log(1 − u):\ndelay", [f"{x:.1f}" for x in np.asarray(delays)], GREEN),
    ]
    for x, _, heading, _, _ in columns:
        write(ax, x, 0.5, heading, 0.33, color=MUTED)
    for row in range(count):
        y = 1.7 + 1.15 * row
        start = (1.7, middle)
        for x, width, _, texts, colour in columns:
            arrow(ax, start, (x - width / 2, y), GREY)
            box(ax, x, y, (width, 0.85), texts[row], tint(colour))
            start = (x + width / 2, y)
    return ax


@dataclass(frozen=True)
class _Node:
    label: str
    children: Sequence["_Node"] = ()
    colour: str = ORANGE

    @property
    def size(self) -> float:
        return text_width(self.label, _LETTERS) + 0.4

    @property
    def width(self) -> float:
        return max(self.size + 0.25, sum(child.width for child in self.children))

    @property
    def depth(self) -> int:
        return max((1 + child.depth for child in self.children), default=0)

    def draw(self, ax: Axes, x: float, y: float) -> None:
        box(ax, x, y, (self.size, 0.8), self.label, tint(self.colour), outline=self.colour == RED)
        left = x - sum(child.width for child in self.children) / 2
        for child in self.children:
            arrow(ax, (x, y + 0.4), (left + child.width / 2, y + _LEVEL - 0.4), GREY)
            child.draw(ax, left + child.width / 2, y + _LEVEL)
            left += child.width


def plot_key_trees(ax: Axes | None = None) -> Axes:
    """Three ways to feed three draws: one key for all, one wide split, and a chain of splits."""
    draws = [_Node(f"leg {leg}", colour=GREEN) for leg in (1, 2, 3)]
    chain = _Node("key")
    for draw in reversed(draws):
        chain = _Node("key", [chain, _Node("subkey", [draw])])
    trees = {
        "reused": _Node("key", draws, RED),
        "split(key, 3)": _Node("key", [_Node(f"keys[{i}]", [draw]) for i, draw in enumerate(draws)]),
        "key, subkey = split(key)": chain,
    }
    gap = 1.2
    ax = canvas(ax, sum(tree.width + gap for tree in trees.values()) - gap, 1.8 + _LEVEL * chain.depth)
    left = 0.0
    for title, tree in trees.items():
        write(ax, left + tree.width / 2, 0.3, title, 0.38, weight="bold")
        tree.draw(ax, left + tree.width / 2, 1.3)
        left += tree.width + gap
    return ax


def plot_convergence(outcomes: Any, exact: float, ax: Axes | None = None) -> Axes:
    """The running mean of true-or-false outcomes, with a band of two standard errors."""
    outcomes = np.asarray(outcomes)
    ax = chart(ax, 7, 3)
    counts = np.unique(np.geomspace(100, len(outcomes), 300).astype(int))
    means = outcomes.cumsum()[counts - 1] / counts
    errors = np.sqrt(means * (1 - means) / (counts - 1))
    ax.fill_between(
        counts, means - 2 * errors, means + 2 * errors, color=tint(BLUE, 0.25), label="± 2 standard errors"
    )
    ax.plot(counts, means, color=BLUE, label="estimate")
    ax.axhline(exact, color=INK, ls="--", lw=1, label="exact")
    ax.set(xscale="log", xlabel="journeys so far", ylabel="chance of missing")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.margins(x=0)
    ax.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    return ax


def plot_totals(totals: Mapping[str, Any], slack: float, ax: Axes | None = None) -> Axes:
    """Histograms of the total delay, shaded beyond the slack."""
    ax = chart(ax, 7, 3)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    edges = np.linspace(0, 2 * slack, 41)
    for (name, total), colour in zip(totals.items(), (BLUE, RED), strict=True):
        shares = np.histogram(total, edges)[0] / len(total)
        ax.stairs(shares, edges, color=colour, lw=1.8, label=name)
        ax.stairs(shares[20:], edges[20:], color=colour, fill=True, alpha=0.3)
    ax.axvline(slack, color=INK, ls="--", lw=1)
    ax.annotate(
        "missed →", (slack, 0.45), (5, 0), xycoords=("data", "axes fraction"), textcoords="offset points"
    )
    ax.set(xlabel="total delay in minutes", ylabel="share of journeys", xlim=(0, edges[-1]))
    ax.legend()
    return ax


def plot_intervals(estimates: Any, exact: float, title: str, ax: Axes | None = None) -> Axes:
    """Each row's (mean, standard error) as a bar of two errors each way. Those that miss get a cross."""
    means, errors = np.asarray(estimates).T
    ax = chart(ax, 4, 3)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    covers = abs(means - exact) <= 2 * errors
    for chosen, colour, marker in [(covers, BLUE, "."), (~covers, RED, "x")]:
        ax.errorbar(
            np.flatnonzero(chosen), means[chosen], 2 * errors[chosen], fmt=marker, color=colour, lw=1, ms=4
        )
    ax.axhline(exact, color=INK, ls="--", lw=1)
    ax.set(
        xlabel="study", ylabel="chance of missing", title=f"{title}: {covers.sum()} of {len(means)} cover it"
    )
    return ax


def plot_paths(paths: Any, title: str, ax: Axes | None = None) -> Axes:
    """The lateness of several trains, stop by stop, from a punctual start."""
    ax = chart(ax, 4, 3)
    ax.plot(np.pad(paths, [(0, 0), (1, 0)]).T, lw=1.3)
    ax.set(xlabel="stop", ylabel="minutes late", title=title)
    return ax


def plot_timetables(lists: Sequence[Any], ways: Mapping[str, Sequence[Any]], ax: Axes | None = None) -> Axes:
    """Lists of trains, and the delays that each way gives them. Equal delays share a colour."""
    rows: list[list[Panel | str]] = []
    for index, (label, trains) in enumerate(zip(("Monday's list", "train 31 cancelled"), lists, strict=True)):
        row: list[Panel | str] = [label, Panel(trains, "" if index else "trains", caption=""), "→"]
        for name, results in ways.items():
            first, delays = np.asarray(results[0]), np.asarray(results[index])
            colours = np.array(PALETTE)[abs(delays[:, None] - first).argmin(axis=1)]
            row.append(Panel(delays.round(1), "" if index else name, colours=colours, caption=""))
        rows.append(row)
    return plot_arrays(*rows, ax=ax)


def plot_pairs(waits: Any, delays: Any, title: str, ax: Axes | None = None) -> Axes:
    """Each journey's wait against its delay."""
    ax = chart(ax, 4, 3)
    ax.plot(waits, delays, ".", ms=3, color=BLUE)
    ax.set(xlabel="wait in minutes", ylabel="delay in minutes", title=title)
    return ax


def plot_bars(delays: Any, title: str, ax: Axes | None = None) -> Axes:
    """A list of delays, in order."""
    ax = chart(ax, 4, 2.5)
    ax.bar(np.arange(len(delays)), delays, color=BLUE)
    ax.set(xlabel="position", ylabel="delay in minutes", title=title)
    return ax


def plot_sweep(means: Any, chances: Any, exact: Any, title: str, ax: Axes | None = None) -> Axes:
    """Estimates of the chance of missing against the first leg's mean delay, over the exact curve."""
    ax = chart(ax, 4, 3)
    ax.plot(means, exact, color=INK, ls="--", lw=1, label="exact")
    ax.plot(means, chances, ".-", color=BLUE, lw=1.2, label="estimate")
    ax.set(xlabel="mean delay of the first leg", ylabel="chance of missing", title=title)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="upper left")
    return ax
