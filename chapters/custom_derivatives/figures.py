"""Figures for the custom derivatives chapter."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, RED, tint
from jaxbook.plots.canvas import arrow, box, canvas, chart, write
from jaxbook.plots.style import BESIDE


def plot_field(ground: Any, levels: Any, pipes: Any, where: slice, ax: Axes | None = None) -> Axes:
    """A cut through the field: the ground, the water table, the band where it should be, and the pipes."""
    ax = chart(ax, 8, 3)
    ground, strips = np.asarray(ground), np.arange(len(ground))
    ax.fill_between(strips, ground, color=tint(ORANGE, 0.18), lw=0)
    ax.fill_between(strips, levels, color=tint(BLUE, 0.25), lw=0)
    ax.plot(ground, color=INK, label="ground")
    ax.fill_between(strips, ground - 65, ground - 55, color=GREEN, alpha=0.4, lw=0, label="best for the crop")
    ax.plot(levels, color=BLUE, label="water table")
    ax.plot(strips[where], pipes, "o", mfc="white", mec=INK, ms=8, label="pipes")
    ax.set(xlabel="strip", ylabel="height above the clay (cm)", xlim=(0, strips[-1]), ylim=(0, 180))
    ax.legend(**BESIDE)
    return ax


def plot_slopes(functions: Mapping[str, Callable[[Any], Any]]) -> Sequence[Axes]:
    """The slope that JAX finds for each version of softplus, on top of the true one."""
    xs = np.array([-100.0, -50, -20, -10, -5, -3, -2, -1, -0.5, 0, 0.5, 1, 2, 3, 5, 10, 20, 50, 100, 200])
    fine = np.sinh(np.linspace(-5.3, 6, 300))
    axes = plt.subplots(1, len(functions), figsize=(9, 2.7), sharey=True)[1]
    for ax, (name, fn) in zip(axes, functions.items(), strict=True):
        slopes = np.asarray(jax.jit(jax.vmap(jax.grad(fn)))(xs))
        right = np.isclose(slopes, 1 / (1 + np.exp(-xs)), atol=1e-3)
        ax.plot(fine, 1 / (1 + np.exp(-fine)), color=tint(GREY), lw=4, label="true slope")
        ax.plot(xs[right], slopes[right], "o", color=BLUE, ms=4, label="jax.grad")
        ax.plot(xs[~right], slopes[~right], "X", color=RED, ms=9)
        if np.isnan(slopes).any():
            ax.axvspan(np.log(np.finfo(np.float32).max), 260, color=tint(RED, 0.25), lw=0)
            ax.text(150, 0.5, "NaN", color=RED, ha="center", va="center", rotation=90)
        ax.set_xscale("asinh", linear_width=2)
        ax.set_xticks([-100, -10, 0, 10, 100], ["−100", "−10", "0", "10", "100"])
        ax.minorticks_off()
        ax.set(title=name, xlabel="x, squeezed at both ends", xlim=(-130, 260))
    axes[0].set_ylabel("slope")
    axes[0].legend(loc="upper left")
    return list(axes)


def plot_gaps(steps: Any, gaps: Mapping[tuple[str, str], Any], ax: Axes | None = None) -> Axes:
    """For each (rule, dtype), how far the rule's slope is from a finite difference, against the step."""
    ax = chart(ax, 7.5, 3.2)
    for (rule, dtype), gap in gaps.items():
        style: dict[str, Any] = {"color": BLUE if rule == "right" else RED}
        style |= {"ls": ":"} if dtype == "float32" else {}
        ax.loglog(steps, np.where(np.asarray(gap) > 0, gap, np.nan), label=f"{rule} rule, {dtype}", **style)
    ax.set(xlabel="step h", ylabel="gap between rule and difference")
    ax.legend(**BESIDE)
    return ax


def plot_unrolling(histories: Mapping[str, tuple[Any, Any]], value: Any, slope: Any) -> Sequence[Axes]:
    """For each start, the harm and one of its slopes after each number of steps, with their limits."""
    axes = plt.subplots(1, 2, figsize=(9, 3))[1]
    for part, (ax, limit, label) in enumerate(zip(axes, (value, slope), ("harm", "slope"), strict=True)):
        for name, history in histories.items():
            ax.plot(np.arange(1, len(history[part]) + 1), history[part], label=name)
        ax.axhline(float(limit), color=INK, ls=":", lw=1.2, label="at the fixed point")
        ax.set(xlabel="steps unrolled", ylabel=label)
    axes[0].set_title("the value")
    axes[1].set_title("its slope for the last pipe")
    axes[0].legend()
    return list(axes)


def plot_two_backward_passes(ax: Axes | None = None) -> Axes:
    """Unrolling goes back through every step. The implicit rule goes round the last one."""
    ax = canvas(ax, 20, 8)
    size, blue, orange = (2.2, 0.9), tint(BLUE), tint(ORANGE)

    def loop(x: float, y: float, side: int, colour: str) -> None:
        bend = f"arc3,rad={1.1 * side}"
        arrow(ax, (x + 0.6, y - 0.45 * side), (x - 0.6, y - 0.45 * side), colour, connectionstyle=bend)

    for y, text, direction, colour, fill in (
        (1.9, "hour", 1, BLUE, blue),
        (5.1, "× A", -1, ORANGE, orange),
    ):
        for x in (1.3, 4.3, 7.3, 10.3):
            box(ax, x, y, size, text, fill)
            if x > 2:
                tail, head = (x - 1.5 - 0.4 * direction, y), (x - 1.5 + 0.4 * direction, y)
                arrow(ax, tail, head, colour)
        box(ax, 16, y, (2.8, 0.9), "hour" if direction == 1 else "g + u A", fill)
        loop(16, y, direction, colour)
    for x in (1.3, 4.3, 7.3, 10.3, 16):
        arrow(ax, (x, 2.35), (x, 4.65), GREY, ls=":")
        box(ax, x, 3.45, (2.2, 0.6), "saved", tint(GREY, 0.25), letters=0.32)
    for x, total in ((1.3, "g A³"), (4.3, "g A²"), (7.3, "g A"), (10.3, "g")):
        write(ax, x, 6, f"gets {total}", 0.34)
    write(ax, 5.8, 0.3, "Unrolling", 0.42, weight="bold")
    write(ax, 16, 0.3, "The implicit rule", 0.42, weight="bold")
    write(ax, 18.8, 1.9, "until still", 0.34)
    write(ax, 18.8, 5.1, "until still", 0.34)
    write(ax, 5.8, 7.1, "gradient = (g + g A + g A² + g A³) B", 0.38)
    write(ax, 16, 7.1, "gradient = u B", 0.38)
    return ax


def plot_notches(to_notch: Callable[[Any], Any], history: Any) -> Sequence[Axes]:
    """A staircase with the slopes that JAX finds on it, and the path of a descent through it."""
    left, right = plt.subplots(1, 2, figsize=(9, 3.1))[1]
    xs, marks = np.linspace(36, 74, 400), np.array([41.0, 51, 61, 71])
    left.plot(xs, to_notch(xs), color=INK, label="value")
    values, slopes = (np.asarray(part) for part in jax.jvp(to_notch, (marks,), (np.ones(4),)))
    ends = np.array([[-2.5], [2.5]])
    left.plot(marks + ends, values + ends * slopes, color=ORANGE)[0].set_label("slope that JAX uses")
    left.set(xlabel="height asked for (cm)", ylabel="height dug (cm)")
    left.legend()
    right.hlines(range(45, 100, 10), 0, len(history), GREY, ":", lw=1, label="edge of a notch")
    for pipe, asked in enumerate(np.transpose(history)):
        right.plot(asked, color=PALETTE[pipe], label=f"pipe {pipe}")
    right.set(xlabel="step of the descent", ylabel="height asked for (cm)")
    right.legend(**BESIDE)
    return [left, right]


def plot_schedules(steps: int, chunk: int) -> Sequence[Axes]:
    """When each step runs and how long its residuals are held, without checkpoints and with them."""
    axes = plt.subplots(1, 2, figsize=(9, 3.4), sharey=True, width_ratios=(2, 3))[1]
    plain = [("forward", i) for i in range(steps)] + [("backward", i) for i in reversed(range(steps))]
    chunked = plain[:steps]
    for first in reversed(range(0, steps, chunk)):
        inside = range(first, first + chunk)
        chunked += [("recomputed", i) for i in inside] + [("backward", i) for i in reversed(inside)]
    styles = {"forward": (BLUE, ">"), "recomputed": (GREEN, "s"), "backward": (ORANGE, "<")}
    for ax, events, title in zip(axes, (plain, chunked), ("plain scan", f"chunks of {chunk}"), strict=True):
        when = {event: time for time, event in enumerate(events)}
        for kind, (colour, marker) in styles.items():
            if (kind, 0) in when:
                ax.plot([when[kind, i] for i in range(steps)], range(steps), marker, color=colour, label=kind)
        made = [when.get(("recomputed", i), i) for i in range(steps)]
        used = [when["backward", i] for i in range(steps)]
        ax.hlines(range(steps), made, used, tint(GREY), lw=6, zorder=0, label="residuals held")
        if events is chunked:
            firsts = range(0, steps, chunk)
            ax.hlines(firsts, firsts, made[::chunk], INK, lw=1, zorder=0, label="one carry held")
        ax.set(title=title, xlabel="time, in steps computed")
    axes[0].set(ylabel="step of the loop", yticks=range(0, steps, chunk))
    axes[1].legend(**BESIDE)
    return list(axes)


def plot_memory(sizes: Sequence[int], used: Sequence[int], plain: int, ax: Axes | None = None) -> Axes:
    """The gradient's working memory in bytes against the size of a chunk, and without checkpoints."""
    ax = chart(ax, 7.5, 3)
    ax.axhline(plain / 1e6, color=GREY, ls="--", label="no checkpoint")
    ax.loglog(sizes, np.array(used) / 1e6, "o-", color=BLUE, label="checkpointed chunks")
    ax.set(xlabel="hours in a chunk", ylabel="working memory in MB")
    ax.set_xticks(list(sizes), [f"{size:,}" for size in sizes])
    ax.tick_params(axis="x", which="minor", bottom=False)
    ax.yaxis.set_major_formatter("{x:g}")
    ax.legend(**BESIDE)
    return ax


def plot_year(depths: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """For each design, the depth of the water table in each hour."""
    ax = chart(ax, 9, 3)
    ax.axhspan(55, 65, color=GREEN, alpha=0.3, lw=0, label="best for the crop")
    for (label, depth), colour in zip(depths.items(), (ORANGE, BLUE), strict=True):
        ax.plot(np.arange(len(depth)) / 24, depth, color=colour, lw=1, label=label)
    ax.set(xlabel="day", ylabel="mean depth of the water (cm)", xlim=(0, 365))
    ax.invert_yaxis()
    ax.legend(**BESIDE)
    return ax
