"""Figures for the project on a road network."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LogNorm
from matplotlib.patheffects import withStroke

from jaxbook.data import Roads
from jaxbook.plots import BLUE, GREY, INK, ORANGE, PALETTE, RED, plot_array, plot_sparsity, tint
from jaxbook.plots.canvas import chart
from jaxbook.plots.style import BESIDE

_HALO = [withStroke(linewidth=3, foreground="white")]


def place(roads: Roads, junctions: Any) -> str:
    """The label nearest to a junction, or to the middle of a road's two."""
    labelled = np.flatnonzero([bool(label) for label in roads.labels])
    middle = roads.positions[np.ravel(junctions)].mean(axis=0)
    offsets = (roads.positions[labelled] - middle) * [np.cos(np.radians(middle[1])), 1]
    return roads.labels[labelled[np.hypot(*offsets.T).argmin()]].removeprefix("MN").strip()


def plot_map(roads: Roads, marks: Mapping[str, Any], colour: str = BLUE, ax: Axes | None = None) -> Axes:
    """The roads, with a kilometre as long across the page as down it, and some junctions named."""
    ax = chart(ax, 4.2, 4.0)
    ax.add_collection(LineCollection(list(roads.positions[roads.edges]), colors=colour, linewidths=0.6))
    ax.set(xlim=(-97.5, -89.3), ylim=(43.3, 49.2), xlabel="longitude", ylabel="latitude")
    ax.set_aspect(1 / np.cos(np.radians(roads.positions[:, 1].mean())))
    for name, junction in marks.items():
        point = tuple(roads.positions[int(junction)])
        ax.plot(*point, "o", mfc="none", mec=INK, ms=7, zorder=5)
        ax.annotate(name, point, (6, -12), textcoords="offset points", path_effects=_HALO, zorder=6)
    return ax


def _faint_map(roads: Roads, marks: Mapping[str, Any], title: str, ax: Axes) -> Axes:
    plot_map(roads, marks, tint(GREY), ax).set_title(title)
    ax.set_axis_off()
    return ax


def plot_laplacian(edges: Any, conductances: Any, toy: Any, matrix: Any) -> Axes:
    """A network of four junctions, its Laplacian, and where a large Laplacian stores its entries."""
    _, (left, middle, right) = plt.subplots(1, 3, figsize=(9, 2.9))
    points = np.array([[0, 0], [0.7, 1], [1.4, 0], [2.4, 0]])
    for pair, conductance in zip(np.asarray(edges), np.asarray(conductances), strict=True):
        left.plot(*points[pair].T, color=GREY)
        x, y = points[pair].mean(axis=0)
        left.text(x, y, f"{conductance:g}", ha="center", va="center", bbox={"fc": "white", "ec": "none"})
    for junction, (x, y) in enumerate(points):
        left.plot(x, y, "o", color=tint(PALETTE[junction]), ms=24)
        left.text(x, y, str(junction), ha="center", va="center")
    left.set(aspect="equal", xlim=(-0.3, 2.7), ylim=(-0.5, 1.5), title="junctions and conductances")
    left.set_axis_off()
    plot_array(toy.todense(), "their Laplacian", colour_axis=0, ax=middle)
    return plot_sparsity(matrix, "Minnesota's", ax=right)


def plot_amounts(roads: Roads, panels: Mapping[str, Any], label: str, least: float, most: float) -> Axes:
    """A map for each panel, with the junctions that hold at least `least` coloured on a logarithmic scale."""
    figure, axes = plt.subplots(1, len(panels), figsize=(2.3 * len(panels) + 0.9, 2.7))
    for ax, (title, amounts) in zip(axes, panels.items(), strict=True):
        values = np.asarray(amounts)
        shown = np.argsort(values)[np.sum(values < least) :]
        x, y = roads.positions[shown].T
        _faint_map(roads, {}, title, ax)
        dots = ax.scatter(x, y, 7, values[shown], cmap="magma_r", norm=LogNorm(least, most), lw=0, zorder=3)
    figure.colorbar(dots, ax=axes, label=label, shrink=0.8)
    return ax


def plot_blow_up(roads: Roads, peaks: Mapping[str, Any], marks: Mapping[str, Any]) -> Axes:
    """The largest amount at each step, for several step sizes, beside a map."""
    _, (left, right) = plt.subplots(1, 2, figsize=(8, 2.8), width_ratios=[3, 2])
    for (label, values), width in zip(peaks.items(), (4, 1.8, 1.8), strict=True):
        left.semilogy(np.asarray(values), label=label, lw=width)
    left.set(xlabel="step", ylabel="largest amount, ignoring sign", ylim=(1e-3, 1e6))
    left.legend()
    return _faint_map(roads, marks, "", right)


def plot_descents(matrix: Any, b: Any, paths: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Paths across the contours of x·Ax / 2 − b·x, for two unknowns."""
    ax = chart(ax, 7, 2.9)
    matrix, b = np.asarray(matrix), np.asarray(b)
    bottom = np.linalg.solve(matrix, b)
    xs, ys = np.meshgrid(*(np.linspace(-0.15, 1.3, 100) * end for end in bottom))
    offsets = np.stack([xs, ys], axis=-1) - bottom
    ax.contour(
        xs, ys, np.sqrt(np.sum(offsets @ matrix * offsets, axis=-1)), 14, colors=tint(GREY), linewidths=0.8
    )
    for label, path in paths.items():
        ax.plot(*np.asarray(path).T, "o-", ms=4, label=label)
    ax.set(xlabel="first voltage", ylabel="second voltage", aspect="equal")
    ax.legend(**BESIDE)
    return ax


def plot_residuals(curves: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """The size of the residual at each step."""
    ax = chart(ax, 8, 3.1)
    for label, sizes in curves.items():
        ax.semilogy(np.asarray(sizes), label=label, lw=1.1)
    ax.set(xlabel="step", ylabel="norm of the residual")
    ax.legend(**BESIDE)
    return ax


def plot_on_roads(roads: Roads, panels: Mapping[str, Any], marks: Mapping[str, Any]) -> Axes:
    """A map for each panel, in which a road with a larger value is darker and wider."""
    figure, axes = plt.subplots(1, len(panels), figsize=(3.9 * len(panels), 3.3))
    for ax, (title, amounts) in zip(axes, panels.items(), strict=True):
        values = np.asarray(amounts)
        shown = np.argsort(values)[np.sum(values < values.max() / 100) :]
        lines = LineCollection(
            list(roads.positions[roads.edges[shown]]),
            array=values[shown],
            linewidths=0.8 + 3.5 * values[shown] / values.max(),
            cmap="magma_r",
            clim=(0, values.max()),
            capstyle="round",
            zorder=3,
        )
        _faint_map(roads, marks, title, ax).add_collection(lines)
        figure.colorbar(lines, ax=ax, shrink=0.7)
    return ax


def plot_narrowing(
    left: Any, curves: Mapping[str, Any], shares: Sequence[float], ax: Axes | None = None
) -> Axes:
    """The rise in resistance as a road is narrowed, with the tangent that the gradient gives."""
    ax = chart(ax, 8, 3.1)
    lost = 100 * (1 - np.asarray(left))
    for (label, rises), share, colour in zip(curves.items(), shares, (BLUE, RED), strict=True):
        ax.plot(lost, rises, "o-", ms=3, color=colour, label=label)
        ax.plot([0, 100], [0, share], "--", color=colour, lw=1.1, label="its gradient's forecast")
    ax.set(xlabel="conductance removed, in per cent", ylabel="rise in resistance, in km")
    ax.legend(**BESIDE)
    return ax


def plot_closures(shares: Any, rises: Any, marks: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """What closing each road really costs, against the gradient's forecast."""
    ax = chart(ax, 7.5, 3.4)
    shares, rises = np.asarray(shares), np.asarray(rises)
    ax.plot(shares, rises, ".", color=GREY, ms=4, label="a road")
    ax.plot([0, shares.max()], [0, shares.max()], "--", color=INK, lw=1, label="a perfect forecast")
    for (label, road), colour in zip(marks.items(), (BLUE, RED, ORANGE), strict=False):
        ax.plot(shares[road], rises[road], "o", color=colour, label=label)
    ax.set(xlabel="the gradient's forecast, in km", ylabel="real cost of closing, in km")
    ax.legend(**BESIDE, frameon=True)  # Without a frame, its markers pass for roads.
    return ax
