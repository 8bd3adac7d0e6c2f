"""Figures for the chapter on sparse matrices, and the picture that it scans."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import scipy.sparse
from jax.experimental.sparse import BCOO, BCSR
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import arrow, canvas, cell, chart, write
from jaxbook.plots.style import BESIDE, MUTED

_UNSTORED, _PADDING = "#dddddd", "#555555"


def apple_slice(side: int) -> np.ndarray:
    """How strongly each pixel of a slice through an apple absorbs X-rays, from 0 to 1: (side, side)."""
    steps = (np.arange(side) + 0.5) / side * 2 - 1
    z = steps[None, :] - 1j * steps[:, None]
    picture = np.where(abs(z) < 0.86 + 0.02 * np.cos(5 * np.angle(z)), 0.6, 0.0)
    for turn in np.exp(2j * np.pi * (np.arange(5) / 5 + 0.05)):
        w = z / turn - 0.2
        picture[np.hypot(w.real / 0.16, w.imag / 0.075) < 1] = 0.2
        picture[np.hypot(w.real / 0.08, w.imag / 0.04) < 1] = 1.0
    t = np.linspace(0, 1, 40)
    tunnel = (0.86 - 0.36 * t + 0.05 * np.sin(9 * t)) * np.exp(-1j * (0.3 + 1.1 * t))
    picture[abs(z[..., None] - tunnel).min(axis=-1) < 0.045] = 0.0
    picture[abs(z[..., None] - tunnel[-11:]).min(axis=-1) < 0.028] = 0.9
    return picture.astype(np.float32)


def plot_rays_as_rows(ax: Axes | None = None) -> Axes:
    """Three rays across a picture of 4 × 4 pixels, and the row of the matrix that each one makes."""
    side, left = 4, 7.8
    rays = [[4, 5, 6, 7], [2, 6, 10, 14], [0, 5, 10, 15]]
    ax = canvas(ax, left + side**2, 6.0)
    write(ax, 2.6, 0.2, "the picture's pixels", 0.42)
    write(ax, left + side**2 / 2, 0.9, "the matrix: a column for each pixel", 0.42)
    for pixel in range(side**2):
        x, y = 0.6 + pixel % side, 1.3 + pixel // side
        cell(ax, x, y, "", _UNSTORED)
        write(ax, x + 0.24, y + 0.76, str(pixel), 0.28, color=MUTED)
        write(ax, left + pixel + 0.5, 1.55, str(pixel), 0.32, color=MUTED)
    for row, (pixels, colour) in enumerate(zip(rays, PALETTE, strict=False)):
        first, last = (np.array([1.1 + p % side, 1.8 + p // side]) for p in (pixels[0], pixels[-1]))
        beyond = 0.35 * (last - first)
        arrow(ax, tuple(first - beyond), tuple(last + beyond), colour)
        write(ax, left - 0.8, 2.4 + row, f"ray {row}", 0.38)
        for pixel in range(side**2):
            cell(ax, left + pixel, 1.9 + row, pixel in pixels, colour if pixel in pixels else _UNSTORED)
    return ax


def _storage_panels(matrix: BCOO, titled: bool = True) -> list[Panel | str]:
    data, indices = np.asarray(matrix.data), np.asarray(matrix.indices)
    grid = np.full(matrix.shape, _UNSTORED)
    positions = [tuple(index) for index in indices]
    real = dict.fromkeys(p for p in positions if p[0] < matrix.shape[0] and p[1] < matrix.shape[1])
    for number, position in enumerate(real):
        grid[position] = PALETTE[number % len(PALETTE)]
    dense = np.zeros(matrix.shape)
    for position in real:
        dense[position] = data[(indices == position).all(axis=1)].sum()
    colours = np.array([grid[p] if p in real else _PADDING for p in positions])[:, None]
    titles = ("data", "indices", "the matrix they mean") if titled else ("", "", "")
    return [
        Panel(data[:, None], titles[0], colours=colours, caption=""),
        Panel(indices, titles[1], colours=colours, caption="row, column"),
        "→",
        Panel(dense, titles[2], colours=grid, show_indices=True, caption=""),
    ]


def plot_storage(matrices: Mapping[str, BCOO], ax: Axes | None = None) -> Axes:
    """Each BCOO's `data` and `indices` beside its dense form. A position has a colour; padding is dark."""
    rows = [
        [label, *_storage_panels(matrix, titled=number == 0)]
        for number, (label, matrix) in enumerate(matrices.items())
    ]
    return plot_arrays(*rows, ax=ax)


def plot_batch(batch: BCOO, ax: Axes | None = None) -> Axes:
    """The storage of each matrix in a BCOO with one batch axis."""
    parts = zip(np.asarray(batch.data), np.asarray(batch.indices), strict=True)
    members = {f"matrix {i}": BCOO(part, shape=batch.shape[1:]) for i, part in enumerate(parts)}
    return plot_storage(members, ax)


def plot_product(matrix: BCOO, x: Any, ax: Axes | None = None) -> Axes:
    """The product `matrix @ x` as a gather, a multiplication and a scatter-add, coloured by row."""
    data, x, (rows, columns) = np.asarray(matrix.data), np.asarray(x), np.asarray(matrix.indices).T
    result = np.bincount(rows, data * x[columns], matrix.shape[0])
    top = 1.6
    ax = canvas(ax, 16.4, top + max(len(x), len(data), len(result)))
    for centre, step in ((3.2, "1. gather"), (8.2, "2. multiply"), (13.2, "3. scatter-add")):
        write(ax, centre, 0.25, step, 0.4, weight="bold")
    names = {1.1: "x", 5.9: "x[columns]", 8.2: "data", 10.5: "products", 15.3: "result"}
    for centre, name in names.items():
        write(ax, centre, top - 0.35, name, 0.34)
    for column, value in enumerate(x):
        cell(ax, 0.6, top + column, value, _UNSTORED)
        write(ax, 0.3, top + column + 0.5, str(column), 0.28, color=MUTED)
    for entry, (row, column, value) in enumerate(zip(rows, columns, data, strict=True)):
        y, colour = top + entry, PALETTE[row % len(PALETTE)]
        arrow(ax, (1.65, top + column + 0.5), (5.35, y + 0.5), colour)
        for left, number in ((5.4, x[column]), (7.7, value), (10.0, x[column] * value)):
            cell(ax, left, y, number, colour)
        write(ax, 7.05, y + 0.5, "×", 0.4)
        write(ax, 9.35, y + 0.5, "=", 0.4)
        arrow(ax, (11.05, y + 0.5), (14.75, top + row + 0.5), colour)
    for row, value in enumerate(result):
        cell(ax, 14.8, top + row, value, PALETTE[row % len(PALETTE)])
        write(ax, 16.1, top + row + 0.5, str(row), 0.28, color=MUTED)
    return ax


def plot_samples(down: Any, right: Any, pixels: Any, ax: Axes | None = None) -> Axes:
    """The sample points of each ray, shape (side, side), marked by the kind of entry that each makes."""
    down, right, pixels = np.asarray(down), np.asarray(right), np.asarray(pixels)
    side = len(pixels)
    ax = chart(ax, 7.2, 4.2)
    for row, column in np.ndindex(side, side):
        ax.add_patch(Rectangle((column, row), 1, 1, fc=tint(GREY, 0.2), ec="white", lw=1.5))
    ax.plot(right.T, down.T, color=GREY, lw=0.8)
    outside = pixels == side**2
    repeated = ((pixels[:, :, None] == pixels[:, None, :]).sum(axis=2) > 1) & ~outside
    kinds = [
        (~outside & ~repeated, "o", BLUE, "an ordinary entry"),
        (repeated, "s", ORANGE, "same ray, same pixel: duplicates"),
        (outside, "X", _PADDING, "outside the picture: padding"),
    ]
    for chosen, marker, colour, label in kinds:
        ax.plot(right[chosen], down[chosen], marker, color=colour, ms=6, label=label)
    ax.set(aspect="equal", xlabel="pixels to the right", ylabel="pixels down")
    ax.invert_yaxis()
    ax.legend(**BESIDE)
    return ax


def plot_readings(readings: Any, ax: Axes | None = None) -> Axes:
    """Readings of shape (angles, rays), from angles spread evenly over half a turn."""
    ax = chart(ax, 7, 3.2)
    image = ax.imshow(readings, aspect="auto", extent=(0, np.shape(readings)[1], 180, 0))
    ax.set(xlabel="ray", ylabel="angle in degrees", yticks=range(0, 181, 45))
    ax.figure.colorbar(image, ax=ax, label="reading")
    return ax


def plot_pictures(pictures: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Square pictures, flat or not, side by side on one scale from 0 (black) to 1 (white)."""
    ax = canvas(ax, 5.2 * len(pictures) - 0.2, 5.7)
    limits = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}
    for number, (title, picture) in enumerate(pictures.items()):
        side, left = round(np.size(picture) ** 0.5), 5.2 * number
        square = np.asarray(picture).reshape(side, side)
        ax.imshow(square, cmap="gray", vmin=0, vmax=1, extent=(left, left + 5, 5.7, 0.7))
        write(ax, left + 2.5, 0.3, title, 0.36)
    ax.set(**limits)
    return ax


def plot_gradients(dense: Any, sparse: BCOO, ax: Axes | None = None) -> Axes:
    """A dense gradient beside a sparse one, with the stored positions outlined in both."""
    stored = np.zeros(sparse.shape, bool)
    stored[tuple(np.asarray(sparse.indices).T)] = True
    style: dict[str, Any] = {"highlight": stored, "caption": "", "show_indices": True}
    return plot_arrays(
        [
            Panel(dense, "jax.grad, with A", colours=BLUE, **style),
            Panel(
                sparse.todense(), "sparse.grad, with S", colours=np.where(stored, BLUE, _UNSTORED), **style
            ),
        ],
        ax=ax,
    )


def plot_row_pointers(matrix: BCSR, ax: Axes | None = None) -> Axes:
    """A BCSR's three arrays beside its dense form, with each pointer aimed at where its row starts."""
    data, columns, pointers = map(np.asarray, (matrix.data, matrix.indices, matrix.indptr))
    dense = scipy.sparse.csr_array((data, columns, pointers), shape=matrix.shape).toarray()
    height, width = dense.shape
    left = width + 4.0
    ax = canvas(ax, left + max(matrix.nse, height + 1) + 1, max(height + 0.6, 6.1))
    for row, column in np.ndindex(height, width):
        colour = PALETTE[row] if dense[row, column] else _UNSTORED
        cell(ax, 1.3 + column, 0.6 + row, dense[row, column], colour)
    for row in range(height):
        write(ax, 0.6, 1.1 + row, f"row {row}", 0.3, color=MUTED)
    for y, name in ((1.1, "data"), (2.1, "indices"), (5.1, "indptr")):
        write(ax, left - 0.3, y, name, 0.36, ha="right")
    rows = np.repeat(np.arange(height), np.diff(pointers))
    entries = zip(rows, data, columns, strict=False)
    for entry, (row, value, column) in enumerate(entries):
        write(ax, left + entry + 0.5, 0.3, str(entry), 0.28, color=MUTED)
        cell(ax, left + entry, 0.6, value, PALETTE[row])
        cell(ax, left + entry, 1.6, column, PALETTE[row])
    for row, pointer in enumerate(pointers):
        colour = PALETTE[row] if row < height else GREY
        cell(ax, left + row, 4.6, pointer, colour)
        write(ax, left + row + 0.5, 5.9, f"row {row}" if row < height else "end", 0.27, color=MUTED)
        arrow(ax, (left + row + 0.5, 4.55), (left + pointer, 2.65), colour)
        ax.plot([left + pointer] * 2, [0.6, 2.6], color=INK, lw=1.8)
    return ax


def break_even(densities: Sequence[float], sparse: Sequence[float], dense: Sequence[float]) -> float | None:
    """The density at which the sparse cost last rises past the dense, or None if it never does.

    Between measurements it follows the straight lines of a log-log plot.
    """
    excess = np.log(sparse) - np.log(dense)
    rises = np.flatnonzero((excess[:-1] < 0) & (excess[1:] >= 0))
    if not rises.size:
        return None
    around = slice(rises[-1], rises[-1] + 2)
    return float(np.exp(np.interp(0, excess[around], np.log(densities)[around])))


def plot_costs(
    densities: Sequence[float], costs: Mapping[str, Sequence[float]], ylabel: str, ax: Axes | None = None
) -> Axes:
    """Costs against density, with a ring where each sparse format meets `costs["dense"]`."""
    ax = chart(ax, 8, 3.3)
    dense = costs["dense"]
    for (name, cost), colour, marker in zip(costs.items(), (RED, BLUE, GREEN), "soD", strict=False):
        label = name
        if name != "dense":
            even = break_even(densities, cost, dense)
            label += f": breaks even at {100 * even:.2g}%" if even else ": no break-even in this range"
            if even:
                level = np.exp(np.interp(np.log(even), np.log(densities), np.log(dense)))
                ax.plot(even, level, "o", mfc="none", mec=colour, ms=11, mew=1.5, zorder=3)
                ax.axvline(even, color=colour, lw=0.8, ls=":")
        ax.loglog(densities, cost, color=colour, marker=marker, ms=4, label=label)
    ax.set(xlabel="density: the share of elements that are not zero", ylabel=ylabel)
    ax.xaxis.set_major_formatter(lambda density, _: f"{100 * density:g}%")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.legend(**BESIDE)
    return ax


def plot_strips(lengths: list[int], width: int, ax: Axes | None = None) -> Axes:
    """Rows of these lengths as single entries, padded to the longest, and cut into strips."""
    longest, entries = max(lengths), sum(lengths)
    strips = [(row, min(width, n - start)) for row, n in enumerate(lengths) for start in range(0, n, width)]
    layouts = [
        ("single entries", list(enumerate(lengths)), None, entries, entries),
        ("padded rows", list(enumerate(lengths)), longest, longest * len(lengths), 0),
        (f"strips of {width}", strips, width, width * len(strips), len(strips)),
    ]
    ax = canvas(ax, 2 * longest + width + 7, len(strips) + 2.4)
    for number, (title, lines, slots, stored, scattered) in enumerate(layouts):
        left = number * (longest + 1.5)
        write(ax, left, 0.4, title, 0.6, ha="left", weight="bold")
        write(ax, left, 1.4, f"{stored} slots, {scattered} to scatter", 0.55, ha="left")
        for y, (row, filled) in enumerate(lines):
            for x in range(slots or filled):
                cell(ax, left + x, y + 2.3, "", PALETTE[row] if x < filled else _PADDING)
    return ax
