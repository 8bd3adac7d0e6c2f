"""Figures for the transformer chapter."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Circle, Rectangle
from scipy.special import softmax

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import arrow, box, canvas, cell, chart, write
from jaxbook.plots.style import BESIDE, MUTED

_SHADES = LinearSegmentedColormap.from_list("weights", ["white", BLUE])
_UNUSED = "0.7"


def plot_task(inputs: Any, targets: Any, ax: Axes | None = None) -> Axes:
    """Each input above its target. The targets that nobody can predict are grey."""
    count, random = len(inputs), _symbols(targets).index("→")
    ax = canvas(ax, count + 2, 4.1)
    for y, name in ((0.3, "position"), (1.1, "input"), (2.9, "target")):
        write(ax, 1.7, y, name, 0.36, ha="right")
    for position, (given, wanted) in enumerate(zip(_symbols(inputs), _symbols(targets), strict=True)):
        x = 2 + position
        write(ax, x + 0.5, 0.3, str(position), 0.3, color=MUTED)
        cell(ax, x, 0.6, given, ORANGE)
        arrow(ax, (x + 0.5, 1.65), (x + 0.5, 2.35), GREY)
        cell(ax, x, 2.4, wanted, _UNUSED if position < random else BLUE)
    write(ax, 2 + random / 2, 3.8, "random", 0.34)
    write(ax, 2 + (random + count) / 2, 3.8, "follows from the inputs so far", 0.34)
    return ax


def plot_lookups(queries: Any, keys: Any, values: Any, ax: Axes | None = None) -> Axes:
    """A row for each query: its scores, their softmax, and the weighted mean of the values."""
    rows: list[list[Panel | str]] = []
    for index, query in enumerate(np.asarray(queries)):
        scores = np.asarray(keys) @ query
        weights = softmax(scores)
        used = np.where(weights > 0.01, BLUE, _UNUSED)
        steps = {
            "query": (query, ORANGE),
            "scores": (scores, used),
            "weights": (weights.round(2), used),
            "values": (values, np.where(weights > 0.01, GREEN, _UNUSED)),
            "result": ((weights @ np.asarray(values)).round(1), GREEN),
        }
        a, b, c, d, e = (
            Panel(array, "" if index else title, colours=colours, caption="")
            for title, (array, colours) in steps.items()
        )
        rows.append([a, "→", b, "→", c, "·", d, "=", e])
    return plot_arrays(*rows, ax=ax)


def plot_weights(tables: Mapping[str, Any]) -> Figure:
    """Tables of attention weights, side by side."""
    figure, axes = plt.subplots(1, len(tables), figsize=(7.2, 3.2))
    for ax, (title, weights) in zip(axes, tables.items(), strict=True):
        image = _draw_table(ax, weights, title)
    figure.colorbar(image, ax=axes, label="weight", shrink=0.85)
    return figure


def plot_einsum(left: Any, right: Any, result: Any, ax: Axes | None = None) -> Axes:
    """The two rows from which "qd,kd->qk" makes the entry [1, 2]."""

    def panel(array: Any, title: str, letters: str, index: Any, colour: str) -> Panel:
        chosen = np.zeros(np.shape(array), bool)
        chosen[index] = True
        colours = np.where(chosen, colour, _UNUSED)
        return Panel(array, title, colours=colours, highlight=chosen, axis_names=list(letters))

    queries, keys = panel(left, "qd", "qd", 1, ORANGE), panel(right, "kd", "kd", 2, BLUE)
    return plot_arrays([queries, keys, "→", panel(result, "qk", "qk", (1, 2), GREEN)], ax=ax)


def plot_head_split(table: Any, split: Any, scrambled: Any, ax: Axes | None = None) -> Axes:
    """What each head gets from two reshapes of a table that counts from 0. A colour is a position."""

    def panel(array: Any, title: str) -> Panel:
        colours = np.array(PALETTE)[np.asarray(array) // table.shape[1]]
        return Panel(array, title, colours=colours, axis_names=("position", ""), caption="")

    split, scrambled = np.asarray(split), np.asarray(scrambled)
    heads = range(len(scrambled))
    right = [panel(split[:, head], f"head {head}: split[:, {head}]") for head in heads]
    wrong = [panel(scrambled[head], f"head {head}: scrambled[{head}]") for head in heads]
    return plot_arrays(
        [panel(table, "table"), f"right:\nreshape{split.shape}", *right],
        [panel(table, "table"), f"wrong:\nreshape{scrambled.shape}", *wrong],
        ax=ax,
    )


def plot_masked_weights(tables: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Tables of weights, each with the sums of its rows."""
    row: list[Panel | str] = []
    for title, table in tables.items():
        weights = np.asarray(table)
        sums = weights.sum(axis=1, keepdims=True).round(2)
        colours = np.where(weights > 0, BLUE, _UNUSED)
        row.append(Panel(weights.round(2), title, colours=colours, axis_names=("query", "key"), caption=""))
        row.append(Panel(sums, "sum", colours=np.where(sums == 1, GREEN, RED), caption=""))
    return plot_arrays(row, ax=ax)


def plot_masks(causal: Any, real: Any, both: Any, ax: Axes | None = None) -> Axes:
    """A causal mask and a padding mask, and the two joined. Rows with no visible key are outlined."""

    def panel(mask: Any, title: str) -> Panel:
        mask = np.atleast_2d(mask)
        return Panel(
            np.where(mask, "T", "F"),
            title,
            colours=np.where(mask, BLUE, _UNUSED),
            highlight=~mask.any(axis=1, keepdims=True),
            axis_names=("query" if len(mask) > 1 else "", "key"),
        )

    parts = panel(causal, "causal"), panel(real, "real[None, :]"), panel(both, "padded_mask")
    return plot_arrays([parts[0], "&", parts[1], "=", parts[2]], ax=ax)


def plot_embedding(tokens: Any, rows: Any, position_table: Any, ax: Axes | None = None) -> Axes:
    """The tokens' vectors, the positions' vectors, and their sum."""

    def panel(array: Any, title: str, colour: str) -> Panel:
        return Panel(array.round(1), title, colours=colour, axis_names=("position", "width"), caption="")

    what, where = np.asarray(rows).round(1), np.asarray(position_table).round(1)
    symbols = Panel(np.array(_symbols(tokens))[:, None], "tokens", colours=ORANGE, caption="")
    terms = panel(what, "what: embedding[tokens]", ORANGE), panel(where, "where: position_table", BLUE)
    total = panel(what + where, "what attention reads", GREEN)
    return plot_arrays([symbols, terms[0], "+", terms[1], "=", total], ax=ax)


def plot_block(ax: Axes | None = None) -> Axes:
    """The residual stream, and the two branches of one block."""
    ax = canvas(ax, 24, 5.6)
    stream, branch = 4.2, 2.0
    ax.add_patch(Rectangle((3.1, 0), 17.9, 5.6, fc="none", ec=GREY, ls="--"))
    write(ax, 3.4, 5.2, "one block, repeated for each layer", 0.36, ha="left", color=MUTED)
    write(ax, 7.35, stream - 0.45, "residual stream", 0.38)
    box(ax, 1.3, stream, (2.6, 1.5), "embedding\n+ positions", tint(GREEN))
    box(ax, 22.9, stream, (2.2, 1.5), "norm,\nlogits", tint(GREEN))
    arrow(ax, (2.6, stream), (21.8, stream), lw=3.5, mutation_scale=16)
    branches = [
        (
            4.3,
            "attention: between positions",
            {"norm": 1.4, "qkv": 1.3, "attention": 2.2, "out": 1.3},
            ORANGE,
        ),
        (13.3, "MLP: within each position", {"norm": 1.4, "up": 1.2, "GELU": 1.5, "down": 1.5}, BLUE),
    ]
    for first, title, widths, colour in branches:
        x = left = first - 0.7
        arrow(ax, (first, stream), (first, branch + 0.5))
        for name, width in widths.items():
            if x > left:
                arrow(ax, (x - 0.5, branch), (x, branch))
            box(ax, x + width / 2, branch, (width, 1), name, tint(colour), outline=name == "attention")
            last, x = x + width / 2, x + width + 0.5
        write(ax, (left + x - 0.5) / 2, 0.8, title, 0.4)
        arrow(ax, (last, branch + 0.5), (last, stream - 0.36))
        ax.add_patch(Circle((last, stream), 0.36, fc="white", ec=INK, lw=1.4, zorder=2.5))
        write(ax, last, stream, "+", 0.55)
    return ax


def plot_program_sizes(
    depths: Sequence[int], sizes: Mapping[str, Sequence[int]], ax: Axes | None = None
) -> Axes:
    """The number of operations in each way of running the layers."""
    ax = chart(ax, 6.5, 2.8)
    for name, counts in sizes.items():
        ax.plot(depths, counts, "o-", label=name)
    ax.set(xlabel="layers", ylabel="operations in the jaxpr", xticks=depths, ylim=(0, None))
    ax.legend(**BESIDE)
    return ax


def plot_losses(curves: Mapping[str, Any], floor: float, ax: Axes | None = None) -> Axes:
    """Training losses, and the lowest that a model can reach without seeing the future."""
    ax = chart(ax, 7.5, 3)
    for name, losses in curves.items():
        ax.plot(np.asarray(losses), label=name)
    ax.axhline(floor, color=INK, ls="--", lw=1, label="the floor")
    ax.set(xlabel="step", ylabel="training loss", ylim=(-0.1, None))
    ax.legend(**BESIDE)
    return ax


def plot_position_losses(losses: Any, ax: Axes | None = None) -> Axes:
    """The loss at each position, beside that of a guess."""
    ax = chart(ax, 7.5, 2.6)
    positions = np.arange(len(losses))
    bars = ax.bar(positions, np.asarray(losses), color=np.where(positions < len(losses) // 2 - 1, GREY, BLUE))
    ax.bar_label(bars, fmt="%.2f", fontsize=8, padding=2)
    ax.axhline(np.log(10), color=INK, ls="--", lw=1)
    ax.text(positions[-1], np.log(10) + 0.06, "ln 10: a guess among ten digits", ha="right")
    ax.set(xlabel="position", ylabel="test loss", xticks=positions, ylim=(0, 2.7))
    return ax


def plot_reactions(tables: Mapping[str, Any]) -> Figure:
    """Which positions' logits move when each token changes. A reaction to a later token is red."""
    figure, axes = plt.subplots(1, len(tables), figsize=(6.6, 3.2))
    for ax, (title, table) in zip(axes, tables.items(), strict=True):
        moved = np.asarray(table, int)
        image = _draw_table(ax, moved + np.triu(moved, 1), title)
        image.set(cmap=ListedColormap(["white", tint(BLUE, 0.6), RED]), clim=(0, 2))
        ax.set(xlabel="position of the changed token", ylabel="position of the logits")
    return figure


def plot_heads(maps: Any, queries: Any, keys: Any) -> Figure:
    """Weights of shape (layers, heads, queries, keys), with a dot on each pair of `queries` and `keys`."""
    maps = np.asarray(maps)
    layers, heads = maps.shape[:2]
    figure, axes = plt.subplots(layers, heads, figsize=(3.4 * heads, 3 * layers), squeeze=False)
    for (layer, head), ax in zip(np.ndindex(layers, heads), axes.flat, strict=True):
        image = _draw_table(ax, maps[layer, head], f"layer {layer}, head {head}")
        ax.plot(np.asarray(keys), np.asarray(queries), ".", color=ORANGE, ms=4)
    figure.colorbar(image, ax=axes, label="mean weight", shrink=0.5)
    return figure


def _draw_table(ax: Axes, weights: Any, title: str) -> AxesImage:
    image = ax.imshow(np.asarray(weights), cmap=_SHADES, vmin=0, vmax=1)
    ticks = range(0, len(weights), 4)
    ax.set(title=title, xlabel="key", ylabel="query", xticks=ticks, yticks=ticks)
    ax.spines[:].set(visible=True, color=GREY)
    return image


def _symbols(tokens: Any) -> list[str]:
    return ["0123456789→"[token] for token in np.asarray(tokens)]
