"""Figures for the curve-fitting project."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import numpy as np
from matplotlib.axes import Axes

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import chart
from jaxbook.plots.style import BESIDE

_PPM = "CO₂ in ppm"


def _panels(rows: int, columns: int, width: float, height: float, **options: Any) -> list[Axes]:
    import matplotlib.pyplot as plt  # Importing it picks a backend, so wait until one is needed.

    return list(plt.subplots(rows, columns, figsize=(width, height), squeeze=False, **options)[1].flat)


def plot_record(
    years: Any, ppm: Any, curves: Mapping[str, Any] | None = None, ax: Axes | None = None
) -> Axes:
    """The readings, with any curves over them, or else with a mark under each gap."""
    ax = chart(ax, 8, 3.2)
    ax.plot(years, ppm, color=GREY if curves else BLUE, lw=1, label="readings")
    if curves:
        for (name, curve), colour in zip(curves.items(), (GREEN, ORANGE, BLUE), strict=False):
            ax.plot(years, np.clip(curve, 0, 1000), color=colour, label=name)
    else:
        gaps = years[np.isnan(ppm)]
        ax.plot(gaps, np.full(len(gaps), 308), "|", color=RED, label="weeks with no reading")
    ax.set(xlabel="year", ylabel=_PPM, ylim=(270, 420) if curves else None)
    ax.legend(loc="upper left")
    return ax


def plot_columns(years: Any, columns: Mapping[str, Any]) -> list[Axes]:
    """Each column of a Jacobian as a curve through time."""
    axes = _panels(1, len(columns), 8, 2.4)
    for ax, (name, column) in zip(axes, columns.items(), strict=True):
        ax.axhline(0, color=GREY, lw=0.8)
        ax.plot(years, column, color=BLUE)
        ax.set(title=f"the column for {name}", xlabel="year", ylabel=f"ppm for a unit of {name}")
    return axes


def plot_jacobians(jacobians: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Small Jacobians side by side, with NaN in red."""
    panels: list[Panel | str] = []
    for name, jacobian in jacobians.items():
        values = np.asarray(jacobian, float).round(3) + 0.0
        colours = np.where(np.isnan(values), RED, BLUE)
        panels.append(Panel(values, name, colours=colours, axis_names=("week", "parameter"), caption=""))
    return plot_arrays(panels, ax=ax)


def plot_promises(dampings: Any, promised: Any, actual: Any, before: float, ax: Axes | None = None) -> Axes:
    """The misfit after one step, against the damping: as the Jacobian predicts it, and as it turns out."""
    ax = chart(ax, 7.5, 3.2)
    ax.axhline(before, color=GREY, lw=1, label="before the step")
    ax.loglog(dampings, promised, "--", color=ORANGE, label="promised by r + J d")
    ax.loglog(dampings, actual, color=BLUE, label="actual")
    ax.set(xlabel="damping", ylabel="misfit after the step", ylim=(2e4, 1e9))
    ax.legend(**BESIDE)
    return ax


def plot_search(misfit: Callable[[Any], Any], states: Sequence[Any]) -> list[Axes]:
    """The path of a search in (excess, rate) over the misfit's contours, and its damping at each step."""
    left, right = _panels(1, 2, 9, 3.4)
    excess, rate = np.meshgrid(np.linspace(0, 75, 40), np.linspace(-0.05, 0.17, 50))
    heights = jax.jit(jax.vmap(misfit))(np.column_stack([excess.ravel(), rate.ravel()]))
    left.contour(excess, rate, np.log10(heights).reshape(rate.shape), 14, colors=GREY, linewidths=0.6)
    path = np.array([state.params for state in states])
    left.plot(*path.T, "o-", color=BLUE, ms=4, clip_on=False)
    for name, point, offset in (("start", path[0], (8, -8)), ("end", path[-1], (-22, 4))):
        left.annotate(name, point, offset, textcoords="offset points")
    left.set(xlabel="excess", ylabel="rate", title="the path, over contours of the misfit")

    dampings, steps = np.array([state.damping for state in states]), np.arange(1, len(states))
    kept = np.diff(dampings) < 0
    right.semilogy(steps, dampings[:-1], color=GREY, lw=1)
    right.semilogy(steps[kept], dampings[:-1][kept], "o", color=BLUE, label="kept")
    right.semilogy(steps[~kept], dampings[:-1][~kept], "X", color=RED, ms=8, label="refused")
    right.set(xlabel="step", ylabel="damping", xticks=steps, title="the damping that each step tried")
    right.legend()
    return [left, right]


def plot_residuals(years: Any, residuals: Mapping[str, Any]) -> list[Axes]:
    """A panel for each series of residuals, to one scale. The gaps, whose residual is 0, are left blank."""
    axes = _panels(len(residuals), 1, 8, 0.9 + 1.5 * len(residuals), sharex=True, sharey=True)
    for ax, (name, values) in zip(axes, residuals.items(), strict=True):
        ax.axhline(0, color=GREY, lw=0.8)
        ax.plot(years, np.where(np.asarray(values) == 0, np.nan, values), color=BLUE, lw=0.7)
        ax.set(title=name, ylabel="ppm")
    axes[-1].set_xlabel("year")
    return axes


def plot_valleys(t: Any, y: Any, started: Any, runs: Any) -> list[Axes]:
    """Above, the lowest misfit at each period, and where the `runs` ended. Below, where they `started`."""
    top, bottom = _panels(2, 1, 8, 4.6, sharex=True, height_ratios=(5, 1))
    started, params, misfits = np.asarray(started), np.asarray(runs.params), np.asarray(runs.misfit)
    known, ended = ~np.isnan(y), np.abs(params[:, 4])
    t, y = np.asarray(t, float)[known], np.asarray(y, float)[known]
    # The rate hardly changes with the period, and the model is linear in all else.
    trend = [np.ones_like(t), np.exp(params[misfits.argmin(), 2] * t)]
    periods, lowest = np.linspace(started.min(), started.max(), 301), []
    for period in periods:
        shapes = np.array([*trend, np.sin(2 * np.pi * t / period), np.cos(2 * np.pi * t / period)])
        lowest.append(np.sum((np.linalg.solve(shapes @ shapes.T, shapes @ y) @ shapes - y) ** 2))
    top.plot(periods, lowest, color=GREY, lw=1.2, label="the best fit with that period")
    found = misfits < 1.01 * misfits.min()
    for chosen, colour, marker, name in (
        (found, BLUE, "o", "in the lowest valley"),
        (~found, RED, "x", "elsewhere"),
    ):
        top.plot(ended[chosen], misfits[chosen], marker, color=colour, label=f"ended {name}")
        bottom.plot(started[chosen], np.zeros(chosen.sum()), marker, color=colour, ms=5)
    top.set(ylabel="misfit", title="where the searches ended")
    top.legend(loc="lower left")
    bottom.set(xlabel="period in years", yticks=[], title="where they started")
    bottom.set_xlim(started.min() - 0.005, started.max() + 0.005)
    bottom.spines["left"].set_visible(False)
    return [top, bottom]


def plot_scatter(
    names: Sequence[str], best: Any, errors: Any, refits: Any, shown: Sequence[str]
) -> list[Axes]:
    """For each parameter shown, a histogram of its refitted values under the bell that its error predicts."""
    axes = _panels(1, len(shown), 9, 2.6)
    for ax, name in zip(axes, shown, strict=True):
        index = names.index(name)
        centre, error, values = float(best[index]), float(errors[index]), np.asarray(refits)[:, index]
        ax.hist(values, 24, density=True, color=tint(BLUE, 0.6), label="refits")
        offsets = np.linspace(-4, 4, 81)
        bell = np.exp(-(offsets**2) / 2) / (error * np.sqrt(2 * np.pi))
        ax.plot(centre + error * offsets, bell, color=INK, lw=1.3, label="formula")
        ax.set(xlabel=name, yticks=[])
        ax.ticklabel_format(axis="x", useOffset=False)
        ax.locator_params(axis="x", nbins=4)
    axes[0].set_ylabel("how often")
    axes[-1].legend(**BESIDE)
    return axes


def plot_forecast(
    years: Any, ppm: Any, forecast: Any, margins: Mapping[str, Any], cut: float, ax: Axes | None = None
) -> Axes:
    """The readings and a forecast from those before `cut`, in a band for each margin, the narrowest first."""
    ax = chart(ax, 8, 3.6)
    late, forecast = years > cut - 8, np.asarray(forecast)
    for layer, (name, margin) in enumerate(margins.items()):
        low, high = (forecast - np.asarray(margin))[late], (forecast + np.asarray(margin))[late]
        ax.fill_between(
            years[late], low, high, color=tint(ORANGE, 1 - 0.6 * layer), lw=0, zorder=-layer, label=name
        )
    ax.plot(years[late], ppm[late], color=BLUE, lw=1, label="readings")
    ax.axvline(cut, color=GREY, lw=1)
    for text, side, offset in (("fitted", "right", -0.2), ("held out", "left", 0.2)):
        ax.text(cut + offset, 0.03, text, ha=side, transform=ax.get_xaxis_transform())
    ax.set(xlabel="year", ylabel=_PPM, xticks=np.arange(cut - 8, years[-1] + 1, 4))
    ax.legend(loc="upper left")
    return ax


def plot_look_alikes(years: Any, jacobians: Mapping[str, Any], columns: Mapping[str, int]) -> list[Axes]:
    """For each Jacobian, two of its columns, each scaled to length 1."""
    axes = _panels(1, len(jacobians), 8, 2.7, sharey=True)
    for ax, (title, jacobian) in zip(axes, jacobians.items(), strict=True):
        for (name, index), style in zip(columns.items(), ("-", "--"), strict=True):
            column = np.asarray(jacobian, float)[:, index]
            ax.plot(years, np.where(column == 0, np.nan, column) / np.linalg.norm(column), style, label=name)
        ax.set(title=title, xlabel="year")
    axes[0].set_ylabel("column, scaled to length 1")
    axes[0].legend()
    return axes


def plot_lost_digits(conditions: Any, errors: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Relative errors against the condition number κ, beside float32's rounding times κ and times κ²."""
    ax = chart(ax, 7.5, 3.4)
    conditions, rounding = np.asarray(conditions), np.finfo(np.float32).eps
    for name, values in errors.items():
        ax.loglog(conditions, values, "o", ms=5, label=name)
    ax.loglog(conditions, rounding * conditions**2, color=GREY, lw=1, label="10⁻⁷ × κ²")
    ax.loglog(conditions, rounding * conditions, "--", color=GREY, lw=1, label="10⁻⁷ × κ")
    ax.set(xlabel="condition number κ", ylabel="relative error in the variance")
    ax.legend(**BESIDE)
    return ax
