"""Figures for the chapter on training runs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import NullFormatter, PercentFormatter

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, PURPLE, RED, tint
from jaxbook.plots.canvas import arrow, box, canvas, cell, chart, picture, text_width, write
from jaxbook.plots.style import MUTED

_PARTS = {"weights": BLUE, "keys": GREEN, "optimiser": ORANGE, "data": PURPLE}


def plot_pipeline(stages: Mapping[str, Any], epoch: int = 6, ax: Axes | None = None) -> Axes:
    """A row for each Grain dataset of numbers, with gaps between batches and a new colour every `epoch`."""
    rows = {name: [stage[i] for i in range(len(stage))] for name, stage in stages.items()}
    left, gap = max(text_width(name, 0.4) for name in rows) + 0.4, 0.35
    width = max(sum(np.size(each) + gap * np.ndim(each) for each in row) for row in rows.values())
    ax = canvas(ax, left + width, 1.4 * len(rows) + 0.3)
    for number, (name, row) in enumerate(rows.items()):
        x, y, position = left, 1.4 * number, 0
        write(ax, left - 0.3, y + 0.5, name, 0.4, ha="right")
        for element in row:
            for value in np.atleast_1d(element):
                cell(ax, x, y, value, PALETTE[position // epoch % len(PALETTE)])
                x, position = x + 1, position + 1
            x += gap * np.ndim(element)
    write(ax, left, 1.4 * len(rows), "the examples, in the order in which they are read →", 0.36, ha="left")
    return ax


def plot_pictures(titles: Sequence[str], images: Any, ax: Axes | None = None) -> Axes:
    """A row of digits, each of 64 pixels, under their titles."""
    ax = canvas(ax, 2.6 * len(titles) - 0.3, 3)
    for number, (title, image) in enumerate(zip(titles, images, strict=True)):
        write(ax, 2.6 * number + 1.15, 0.3, title, 0.36)
        picture(ax, 2.6 * number, 0.7, np.reshape(image, (8, 8)), 2.3)
    return ax


def plot_rates(schedules: Mapping[str, Callable[..., Any]], steps: int, ax: Axes | None = None) -> Axes:
    """The learning rate of each schedule, for this many updates."""
    ax = chart(ax, 7, 2.6)
    ts = np.arange(steps)
    for (name, schedule), style in zip(schedules.items(), ("-", "--", ":"), strict=False):
        ax.plot(ts, jax.jit(schedule)(ts), style, label=name)
    ax.set(xlabel="updates so far, t", ylabel="learning rate")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(schedules))
    return ax


def plot_losses(runs: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Each run's losses: a dict from step to loss, or a sequence from step 1. The first is the background."""
    ax = chart(ax, 8, 3)
    styles: list[dict[str, Any]] = [{"color": BLUE, "lw": 1.1}, {"color": RED, "lw": 1.1, "ls": (0, (3, 1))}]
    if len(runs) > 1:
        styles.insert(0, {"color": tint(GREY, 0.55), "lw": 4})
    for (name, losses), style in zip(runs.items(), styles, strict=False):
        by_step = losses if isinstance(losses, Mapping) else dict(enumerate(losses, 1))
        ax.plot(list(by_step), [float(loss) for loss in by_step.values()], label=name, **style)
    ax.set(xlabel="step", ylabel="loss on the batch", yscale="log")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.yaxis.set_minor_formatter(NullFormatter())
    ax.legend()
    return ax


def plot_damage(unbroken: Any, damaged: Mapping[str, Any]) -> Sequence[Axes]:
    """The last losses of the unbroken run, beside those of each run that resumed without one part."""
    axes = plt.subplots(len(damaged), sharex=True, sharey=True, figsize=(8, 1.8 * len(damaged)))[1]
    for ax, (name, losses) in zip(axes, damaged.items(), strict=True):
        steps = np.arange(len(unbroken) - len(losses), len(unbroken)) + 1
        ax.plot(steps, unbroken[-len(losses) :], color=tint(GREY, 0.55), lw=4, label="unbroken run")
        ax.plot(steps, losses, color=_PARTS[name], lw=1.4)
        ax.set(xlabel="step", ylabel="loss", title=f'without "{name}"')
        ax.label_outer()
    axes[0].legend(loc="lower right", bbox_to_anchor=(1, 0.95))
    return list(axes)


def plot_state(ax: Axes | None = None) -> Axes:
    """What one step reads and changes."""
    contents = [
        "weights: each layer's arrays",
        "keys: dropout's key and count",
        "optimiser: averages and counts",
        "data: the next batch's index",
    ]
    ax = canvas(ax, 19, 7.6)
    write(ax, 3.3, 0.3, "checkpoint 100", 0.4, weight="bold")
    write(ax, 16.7, 0.3, "the state after it", 0.4, weight="bold")
    box(ax, 10.5, 3.15, (4, 4.5), "step 101", "white", outline=True, letters=0.45)
    for row, (text, (name, colour)) in enumerate(zip(contents, _PARTS.items(), strict=True)):
        y = 1.35 + 1.2 * row
        box(ax, 3.3, y, (6.6, 0.9), text, tint(colour))
        arrow(ax, (6.7, y), (8.4, y), colour)
        arrow(ax, (12.6, y), (14.3, y), colour)
        box(ax, 16.7, y, (4.6, 0.9), f"{name}, changed", tint(colour))
    box(ax, 10.5, 7, (9, 0.9), "your code, its settings, and the examples", tint(GREY, 0.3))
    arrow(ax, (10.5, 6.5), (10.5, 5.5), GREY)
    return ax


def plot_timeline(first: Sequence[int], second: Sequence[int], every: int, ax: Axes | None = None) -> Axes:
    """The steps that a killed process took, those of the one that resumed, and where each saved."""
    ax = chart(ax, 8, 2.3)
    for y, steps, colour in ((0, first, BLUE), (1, second, RED)):
        ax.plot([steps[0] - 1, steps[-1]], [y, y], color=colour, lw=5, solid_capstyle="butt")
        for step in (step for step in steps if step % every == 0):
            ax.plot(step, y, "s", mfc="white", mec=INK, ms=9)
            ax.text(step, y - 0.2, "save", ha="center")
    loaded = second[0] - 1
    ax.axvspan(loaded, first[-1], color=tint(GREY, 0.2), zorder=0)
    ax.text((loaded + first[-1]) / 2, 1.4, "taken twice", ha="center", color=MUTED)
    ax.plot(first[-1], 0, "X", color=INK, ms=12)
    ax.text(first[-1] + 4, 0, "killed", va="center")
    ax.annotate("", (loaded, 0.93), (loaded, 0.1), arrowprops={"arrowstyle": "-|>", "color": INK})
    ax.text(loaded - 2, 0.55, "load", ha="right", va="center")
    ax.set(xlabel="step", ylim=(1.6, -0.55), yticks=[0, 1], yticklabels=["second process", "this notebook"])
    return ax


def plot_accumulation(micro_batches: int, size: int, ax: Axes | None = None) -> Axes:
    """The gradients of the micro-batches, added one at a time to a total that makes one update."""
    end = 3.8 * micro_batches + 2.6
    ax = canvas(ax, end + 3.4, 5)
    box(ax, 0.8, 4.4, (1.6, 1), "zeros", tint(GREY, 0.3))
    for i in range(micro_batches):
        x, colour = 4.1 + 3.8 * i, tint(PALETTE[i % len(PALETTE)])
        box(ax, x, 0.5, (3.6, 1), f"rows {i * size} to {(i + 1) * size - 1}", colour)
        box(ax, x, 2.45, (2.6, 1), f"gradient {i + 1}", colour)
        box(ax, x, 4.4, (2.6, 1), "add to total", tint(GREY, 0.3))
        arrow(ax, (x, 1.05), (x, 1.9))
        arrow(ax, (x, 3), (x, 3.85))
        arrow(ax, (x - 2.45, 4.4), (x - 1.35, 4.4))
    write(ax, 0.9, 0.5, "one batch", 0.36)
    arrow(ax, (end - 0.95, 4.4), (end + 0.15, 4.4))
    box(ax, end + 1.8, 4.3, (3.2, 1.3), f"divide by {micro_batches},\nupdate once", "white", outline=True)
    return ax


def plot_bits(dtypes: Sequence[Any], ax: Axes | None = None) -> Axes:
    """How each format of floats divides its bits, with its largest number and its spacing at 1."""
    side, left = 0.5, 2.2
    ax = canvas(ax, left + 32 * side, 1.9 * len(dtypes) - 0.3)
    for row, dtype in enumerate(dtypes):
        info, x, y = jnp.finfo(dtype), left, 1.9 * row + 0.45
        write(ax, left - 0.3, y + 0.3, info.dtype.name, 0.4, ha="right")
        for name, bits, colour in (
            ("", 1, GREY),
            ("exponent", info.nexp, ORANGE),
            ("fraction", info.nmant, BLUE),
        ):
            write(ax, x + side * bits / 2, y - 0.25, f"{name}: {bits}" if name else "sign", 0.32)
            for bit in range(bits):
                ax.add_patch(Rectangle((x + side * bit, y), side, 0.6, fc=tint(colour, 0.6), ec="white"))
            x += side * bits
        facts = f"largest number {float(info.max):.1e}, spacing at 1 is {float(info.eps):.1e}"
        write(ax, left, y + 0.9, facts, 0.32, ha="left", color=MUTED)
    return ax


def plot_lost_updates(shares: Any, ax: Axes | None = None) -> Axes:
    """The share of the updates that rounding would lose, from step 2 on."""
    ax = chart(ax, 7, 2.6)
    ax.plot(np.arange(len(shares)) + 2, shares, color=RED)
    ax.set(xlabel="step", ylabel="updates lost in bfloat16", ylim=(0, 1.03))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return ax


def plot_data_parallel(devices: int, batch_size: int, ax: Axes | None = None) -> Axes:
    """What each device holds, and where their gradients meet."""
    rows, width = batch_size // devices, 4.4 * devices
    ax = canvas(ax, width + 2.4, 6)
    write(ax, 2.1, 1.5, "P()", 0.36, ha="right")
    write(ax, 2.1, 2.9, 'P("batch")', 0.36, ha="right")
    for i in range(devices):
        x = 4.6 + 4.4 * i
        box(ax, x, 1.8, (4.1, 3.6), "", "white", outline=True)
        write(ax, x, 0.42, f"device {i}", 0.36, weight="bold")
        box(ax, x, 1.5, (3.7, 1.3), "weights, keys\nand optimiser", tint(GREY, 0.3))
        box(
            ax,
            x,
            2.9,
            (3.7, 0.9),
            f"rows {i * rows} to {(i + 1) * rows - 1}",
            tint(PALETTE[i % len(PALETTE)]),
        )
        arrow(ax, (x, 3.7), (x, 4.9), arrowstyle="<|-|>")
    text = "the gradients are combined, and every device makes the same update"
    box(ax, 2.4 + width / 2, 5.45, (width - 0.3, 0.95), text, tint(GREY, 0.3))
    return ax
