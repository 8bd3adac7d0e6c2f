"""Figures for the chapter on porting NumPy code."""

from collections.abc import Mapping, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle

from jaxbook.plots import BLUE, GREY, INK, ORANGE, PALETTE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import arrow, canvas, cell, chart, write

_WATER = LinearSegmentedColormap.from_list("water", ["white", BLUE, INK])
_BLANK = "0.75"


def _draw_cells(ax: Axes, x: float, y: float, values: Any, colours: Any) -> None:
    """A vector or matrix of unit cells, with its top left corner at (x, y)."""
    values = np.atleast_2d(values)
    for (row, column), colour in np.ndenumerate(np.broadcast_to(colours, values.shape)):
        cell(ax, x + column, y + row, values[row, column], str(colour))


def plot_storm(rows: Any, columns: Any, shape: tuple[int, int], ax: Axes | None = None) -> Axes:
    """How many drops land at each position, on the field and around it."""
    ax = chart(ax, 7.5, 3.9)
    rows, columns = np.ravel(rows), np.ravel(columns)
    edges = [np.arange(along.min() - 1, along.max() + 3) - 0.5 for along in (columns, rows)]
    image = ax.hist2d(columns, rows, edges, cmap=_WATER)[3]
    ax.add_patch(Rectangle((-0.5, -0.5), shape[1], shape[0], fill=False, ec=INK, lw=1.5))
    ax.add_patch(Rectangle((-0.5, shape[0] - 1.5), shape[1], 1, fc=ORANGE, lw=0))
    ax.text(shape[1] - 2, 1, "the field", ha="right", va="top")
    ax.text(1, shape[0] - 2.5, "the ditch")
    ax.set(xlabel="column", ylabel="row", aspect="equal")
    ax.invert_yaxis()
    ax.figure.colorbar(image, ax=ax, label="drops", shrink=0.8)
    return ax


def plot_fields(fields: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Fields of one shape, side by side on one colour scale."""
    ax = chart(ax, 9, 0.9 + 4.9 / len(fields))
    height, width = np.shape(next(iter(fields.values())))
    deepest = max(float(np.max(field)) for field in fields.values())
    stride = width + 6
    ticks: dict[int, str] = {}
    for index, (title, field) in enumerate(fields.items()):
        left = index * stride - 0.5
        extent = (left, left + width, height - 0.5, -0.5)
        image = ax.imshow(field, cmap=_WATER, vmin=0, vmax=deepest, extent=extent)
        ax.add_patch(Rectangle((left, -0.5), width, height, fill=False, ec=GREY, clip_on=False))
        ax.text(left + width / 2, -2, title, ha="center")
        ticks |= {index * stride + column: str(column) for column in range(0, width, 20)}
    ax.set(xlim=(-0.5, left + width), xlabel="column", ylabel="row")
    ax.set_xticks(list(ticks), list(ticks.values()))
    ax.spines[:].set_visible(False)
    ax.figure.colorbar(image, cax=ax.inset_axes((1.02, 0, 0.015, 1)), label="water (ml)")
    return ax


def plot_update(before: Any, after: Any, ax: Axes | None = None) -> Axes:
    """One update in NumPy, which leaves one array, and in JAX, which leaves two."""
    changed = np.asarray(before != after)

    def panel(array: Any, title: str, colour: str, highlight: Any = None) -> Panel:
        return Panel(array, title, colours=colour, highlight=highlight, caption="")

    return plot_arrays(
        ["NumPy\nx[5] = 20", panel(after, "x", BLUE, changed)],
        ["JAX\ny = x.at[5].set(20)", panel(before, "x", BLUE), panel(after, "y", ORANGE, changed)],
        ax=ax,
    )


def plot_views(numpy_pair: Sequence[Any], jax_pair: Sequence[Any], ax: Axes | None = None) -> Axes:
    """A (2, 3) array `a` and its updated transpose `t`, with the memory that each name refers to."""
    ax = canvas(ax, 22.5, 7.3)

    def draw_names(x_of_a: float, x_of_t: float, pair: Sequence[Any], colours: Sequence[str]) -> None:
        for x, name, array, colour in zip((x_of_a, x_of_t), "at", pair, colours, strict=True):
            array = np.asarray(array)
            top = 4.5 - len(array)
            write(ax, x, top - 0.35, name, 0.4)
            _draw_cells(ax, x - array.shape[1] / 2, top, array, colour)

    write(ax, 3.5, 0.2, "NumPy: two views of one block", 0.42)
    draw_names(1.5, 5.5, numpy_pair, (BLUE, BLUE))
    _draw_cells(ax, 0.5, 5.7, np.ravel(numpy_pair[0]), BLUE)
    arrow(ax, (1.5, 4.5), (2.7, 5.7))
    arrow(ax, (5.5, 4.5), (4.3, 5.7))
    write(ax, 3.5, 7.1, "memory", 0.34)

    write(ax, 16, 0.2, "JAX: two separate values", 0.42)
    draw_names(12.5, 19.5, jax_pair, (BLUE, ORANGE))
    for x, array, colour in zip((12.5, 19.5), jax_pair, (BLUE, ORANGE), strict=True):
        _draw_cells(ax, x - 3, 5.7, np.ravel(array), colour)
        arrow(ax, (x, 4.5), (x, 5.7))
        write(ax, x, 7.1, "memory", 0.34)
    return ax


def plot_repeats(indices: Any, overwritten: Any, added: Any, ax: Axes | None = None) -> Axes:
    """Ones sent to repeated indices: written over each other, and added up."""
    ax = canvas(ax, 17, 5.6)
    indices = np.asarray(indices)
    sides = [
        (3.5, "NumPy: counts[hits] += 1", "each reads 0, adds 1, and writes", overwritten),
        (13.0, "JAX: counts.at[hits].add(1)", "each adds its 1 to what is there", added),
    ]
    for middle, title, note, result in sides:
        write(ax, middle, 0.2, title, 0.4)
        write(ax, middle, 0.85, note, 0.34)
        left = middle - len(result) / 2
        for drop, index in enumerate(indices):
            x = middle + 1.6 * (drop - (len(indices) - 1) / 2)
            _draw_cells(ax, x - 0.5, 1.4, 1, PALETTE[index])
            arrow(ax, (x, 2.4), (left + index + 0.5 + 0.15 * (x - left - index - 0.5), 4.1))
        _draw_cells(ax, left, 4.1, np.asarray(result), np.where(result, PALETTE[: len(result)], _BLANK))
        for place in range(len(result)):
            write(ax, left + place + 0.5, 5.4, f"[{place}]", 0.3)
    return ax


def plot_landings(indices: Any, size: int, landings: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """For each way of indexing an array of `size` entries, the position that each index reaches, or NaN."""
    ax = canvas(ax, len(indices) + 8.5, len(landings) * 1.15 + 1.6)
    left, indices = 8.5, np.asarray(indices)
    write(ax, left - 0.3, 1.05, "index i", 0.36, ha="right")
    for column, index in enumerate(indices):
        write(ax, left + column + 0.5, 1.05, str(index).replace("-", "−"), 0.36)
    zones = {
        "outside": indices < -size,
        "from the end": (indices < 0) & (indices >= -size),
        "inside": (indices >= 0) & (indices < size),
        "outside ": indices >= size,
    }
    for name, zone in zones.items():
        columns = left + np.flatnonzero(zone)
        ax.plot([columns[0] + 0.1, columns[-1] + 0.9], [0.6, 0.6], color=GREY, lw=1.2)
        write(ax, columns.mean() + 0.5, 0.25, name, 0.34)
    for row, (label, positions) in enumerate(landings.items()):
        y = 1.5 + 1.15 * row
        write(ax, left - 0.3, y + 0.5, label, 0.36, ha="right")
        for column, position in enumerate(np.asarray(positions, float)):
            if np.isnan(position):
                write(ax, left + column + 0.5, y + 0.52, "×", 0.45, color=GREY)
            else:
                _draw_cells(ax, left + column, y, position, PALETTE[int(position)])
    return ax


def plot_selection(values: Any, mask: Any, ax: Axes | None = None) -> Axes:
    """Two arrays with their masks, one in each row: indexing changes the shape, and `where` does not."""
    rows: list[list[Panel | str]] = []
    for water, deep in zip(np.asarray(values), np.asarray(mask), strict=True):
        colours = np.where(deep, BLUE, _BLANK)
        titles = ("", "", "") if rows else ("water", "water[deep]", "where(deep, water, 0)")
        rows.append(
            [
                Panel(water, titles[0], colours=colours),
                "→",
                Panel(water[deep], titles[1], colours=BLUE),
                "or",
                Panel(np.where(deep, water, 0), titles[2], colours=colours),
            ]
        )
    return plot_arrays(*rows, ax=ax)


def plot_buffers(ax: Axes | None = None) -> Axes:
    """A sketch of the memory that three updates use: without `jit`, with it, and with donation."""
    ways = {"without jit": (0, 1, 2, 3), "jit": (0, 1, 1, 1), "jit, input donated": (0, 0, 0, 0)}
    ax = canvas(ax, 19, 5.4)
    for step, title in enumerate(("input", "after update 1", "after update 2", "after update 3")):
        write(ax, 5.2 + 4.2 * step, 0.2, title, 0.36)
    for row, (label, buffers) in enumerate(ways.items()):
        y = 0.9 + 1.6 * row
        write(ax, 3.7, y + 0.55, label, 0.38, ha="right")
        for step, buffer in enumerate(buffers):
            x = 5.2 + 4.2 * step
            ax.add_patch(Rectangle((x - 1.1, y), 2.2, 1.1, fc=tint(PALETTE[buffer]), lw=0))
            write(ax, x, y + 0.57, f"buffer {'ABCD'[buffer]}", 0.36)
            if step:
                copied = buffer != buffers[step - 1]
                arrow(ax, (x - 3.1, y + 0.7), (x - 1.1, y + 0.7), RED if copied else GREY)
                write(ax, x - 2.1, y + 0.3, "copy" if copied else "in place", 0.32)
    return ax


def plot_meters(meters: Mapping[str, Any], since: int, ax: Axes | None = None) -> Axes:
    """The rise of each meter at the end of every minute from `since`, counting from 1."""
    ax = chart(ax, 7, 3)
    for label, rise in meters.items():
        ax.plot(np.arange(since, len(rise) + 1), rise[since - 1 :], ".-", label=label)
    ax.set(xlabel="minute", ylabel="rise of the meter (ml)")
    ax.legend()
    return ax


def plot_neighbours(starts: Sequence[float], span: float, step: float, ax: Axes | None = None) -> Axes:
    """Every float32 from each start to `span` above it, and where the start plus `step` is rounded to."""
    ax = chart(ax, 8, 3.1)
    for row, start in enumerate(starts):
        values = [np.float32(start)]
        while values[-1] < start + span:
            values.append(np.nextafter(values[-1], np.float32(np.inf)))
        ax.axhline(row, color=GREY, lw=0.8, zorder=0)
        marks = ax.vlines(np.array(values, float) - start, row - 0.2, row + 0.2, color=BLUE, lw=1.5)
        (rounded,) = ax.plot(float(np.float32(start + step)) - start, row, "o", color=ORANGE, ms=8)
    true = ax.axvline(step, color=INK, ls="--", lw=1)
    labels = ["a float32", f"start + {step:g}", "what is stored"]
    ax.legend([marks, true, rounded], labels, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    ax.set(xlabel="distance above the start", ylabel="start", ylim=(len(starts) - 0.5, -0.5))
    ax.set_yticks(range(len(starts)), [f"{start:,.0f}" for start in starts])
    return ax


def plot_promotions(dtypes: Sequence[str], ax: Axes | None = None) -> Axes:
    """The dtype of a sum of two arrays, in NumPy and in JAX, with the disagreements marked."""
    ax = canvas(ax, 4.1 * len(dtypes) + 5, len(dtypes) + 1.7)
    for side, (name, library) in enumerate({"NumPy": np, "JAX": jnp}.items()):
        left = 2 + side * (2 * len(dtypes) + 3)
        write(ax, left + len(dtypes), 0.2, name, 0.44)
        for row, first in enumerate(dtypes):
            write(ax, left - 0.2, row + 2.02, first, 0.36, ha="right")
            write(ax, left + 2 * row + 1, 1.1, first, 0.36)
            for column, second in enumerate(dtypes):
                differs = np.result_type(first, second) != jnp.result_type(first, second)
                colour = tint((BLUE, ORANGE)[side]) if differs else tint(GREY, 0.15)
                ax.add_patch(Rectangle((left + 2 * column, row + 1.5), 2, 1, fc=colour, ec="white", lw=1.5))
                result = str(library.result_type(first, second))
                write(ax, left + 2 * column + 1, row + 2.02, result, 0.36, weight="bold" if differs else None)
    return ax
