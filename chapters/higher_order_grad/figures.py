"""Figures for the chapter on derivatives."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import chart
from jaxbook.plots.style import BESIDE

Box = tuple[float, float, float, float]

_SEA: Box = (-0.5, 5.0, -0.5, 4.0)
_ARROWS: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1, "zorder": 3}


def _map(ax: Axes | None, box: Box) -> Axes:
    ax = chart(ax, 7, 3.8)
    ax.set(xlim=box[:2], ylim=box[2:], aspect="equal", xlabel="km east", ylabel="km north")
    return ax


def _draw_microphones(ax: Axes, microphones: Any) -> None:
    ax.plot(*np.transpose(microphones), "^", color=INK, ms=6, zorder=4, label="microphone")


def _draw_contours(ax: Axes, fn: Callable[..., Any], box: Box, levels: Any, **style: Any) -> None:
    east, north = np.meshgrid(np.linspace(*box[:2], 150), np.linspace(*box[2:], 150))
    heights = jax.jit(jax.vmap(fn))(np.stack([east.ravel(), north.ravel()], axis=1))
    style = {"colors": tint(GREY, 0.7), "linewidths": 0.8, **style}
    ax.contour(east, north, np.asarray(heights).reshape(east.shape), levels, **style)


def _draw_landscape(ax: Axes, misfit: Callable[..., Any], box: Box) -> None:
    _draw_contours(ax, misfit, box, np.arange(0.1, 6, 0.25) ** 2)


def plot_ranges(microphones: Any, ranges: Any, boat: Any, guess: Any, ax: Axes | None = None) -> Axes:
    """A circle around each microphone, at the distance that its arrival time implies."""
    ax = _map(ax, _SEA)
    for index, (centre, radius) in enumerate(zip(np.asarray(microphones), np.asarray(ranges), strict=True)):
        ax.add_patch(Circle(centre, radius, fill=False, ec=BLUE, lw=0.9))
        ax.annotate(str(index), centre, (-3, 6), textcoords="offset points", ha="right")
    _draw_microphones(ax, microphones)
    ax.plot(*np.asarray(boat), "*", color=RED, ms=13, label="boat")
    ax.plot(*np.asarray(guess), "o", color=INK, mfc="white", label="first guess")
    ax.legend(**BESIDE)
    return ax


def plot_gradients(
    misfit: Callable[..., Any], points: Any, gradients: Any, boat: Any, ax: Axes | None = None
) -> Axes:
    """The contours of the misfit, with an arrow against the gradient at each of the points (b, 2)."""
    ax = _map(ax, _SEA)
    _draw_landscape(ax, misfit, _SEA)
    ax.quiver(*np.transpose(points), *(-0.07 * np.transpose(gradients)), color=BLUE, width=0.005, **_ARROWS)
    ax.plot(*np.asarray(boat), "*", color=RED, ms=13, label="boat")
    ax.plot([], [], color=BLUE, label="−gradient, scaled down")
    ax.plot([], [], color=GREY, lw=0.8, label="equal misfit")
    ax.legend(**BESIDE)
    return ax


def plot_difference_errors(steps: Any, errors: Any, grad_error: float, ax: Axes | None = None) -> Axes:
    """The error of a finite difference against its step, and that of `grad`, which has no step."""
    ax = chart(ax, 7, 3.2)
    floor = 1e-8  # An error can be exactly zero, which a logarithmic axis cannot show.
    ax.loglog(steps, np.maximum(errors, floor), "o-", color=ORANGE, ms=4, label="finite difference")
    ax.axhline(max(grad_error, floor), color=BLUE, label="jax.grad")
    ax.text(0.03, 0.55, "h too small:\nrounding", transform=ax.transAxes)
    ax.text(0.97, 0.45, "h too large:\ncurvature", transform=ax.transAxes, ha="right")
    ax.set(xlabel="step h", ylabel="error in the slope")
    ax.legend(**BESIDE)
    return ax


def plot_sweeps(offset: Any, tangent: Any = None, ax: Axes | None = None) -> Axes:
    """The values on the way to a vector's length, and the derivatives that each mode passes along.

    Forward mode is drawn only if there is a `tangent` for it to start from.
    """
    steps: dict[str, Callable[..., Any]] = {"square": jnp.square, "sum": jnp.sum, "sqrt": jnp.sqrt}

    @jax.jit
    def sweep(offset: Any, tangent: Any) -> tuple[list[Any], ...]:
        values, forward, backward = [offset], [tangent], [jnp.ones(())]
        for step in steps.values():
            value, change = jax.jvp(step, (values[-1],), (forward[-1],))
            values, forward = [*values, value], [*forward, change]
        for step, value in zip(reversed(steps.values()), reversed(values[:-1]), strict=True):
            backward = [*jax.vjp(step, value)[1](backward[0]), *backward]
        return values, forward, backward

    def row(label: str, arrays: Sequence[Any], arrows: Sequence[str], colour: str) -> list[Panel | str]:
        items: list[Panel | str] = [label, Panel(arrays[0], colours=colour, caption="")]
        for arrow, array in zip(arrows, arrays[1:], strict=True):
            items += [arrow, Panel(array, colours=colour, caption="")]
        return items

    values, forward, backward = sweep(np.array(offset), np.array(offset if tangent is None else tangent))
    rows = [row("values", values, [f"{name}\n⟶" for name in steps], "0.7")]
    if tangent is not None:
        rows.append(row("forward mode", forward, "→→→", BLUE))
    return plot_arrays(*rows, row("reverse mode", backward, "←←←", ORANGE), ax=ax)


def plot_column(jacobian: Any, tangent: Any, result: Any, ax: Axes | None = None) -> Axes:
    """A Jacobian times a tangent that picks out one column."""
    picked = np.asarray(tangent) != 0
    return plot_arrays(
        [
            _jacobian_panel(jacobian, picked, BLUE),
            "@",
            Panel(np.asarray(tangent)[:, None], "tangent", colours=_lit(picked[:, None], BLUE), caption=""),
            "=",
            Panel(np.round(result, 2)[:, None], "jvp", colours=BLUE, caption=""),
        ],
        ax=ax,
    )


def plot_row(jacobian: Any, weights: Any, result: Any, ax: Axes | None = None) -> Axes:
    """Weights that pick out one row, times a Jacobian."""
    picked = np.asarray(weights) != 0
    return plot_arrays(
        [
            Panel(weights, "weights", colours=_lit(picked, ORANGE), caption=""),
            "@",
            _jacobian_panel(jacobian, picked[:, None], ORANGE),
            "=",
            Panel(np.round(result, 2), "vjp", colours=ORANGE, caption=""),
        ],
        ax=ax,
    )


def _lit(mask: Any, colour: str) -> np.ndarray:
    return np.where(mask, colour, "0.7")


def _jacobian_panel(jacobian: Any, picked: Any, colour: str) -> Panel:
    names = ("microphone", "east, north")
    rounded = np.round(np.asarray(jacobian), 2)
    return Panel(rounded, "Jacobian", colours=_lit(picked, colour), axis_names=names, show_indices=True)


def plot_pulls(gradients: Any, ax: Axes | None = None) -> Axes:
    """An arrow against each microphone's gradient (m, 2), with the longest in red."""
    pulls = -np.asarray(gradients)
    ax = chart(ax, 7, 3.4)
    longest = np.linalg.norm(pulls, axis=1).argmax()
    for index, pull in enumerate(pulls):
        ax.quiver(0, 0, *pull, color=RED if index == longest else BLUE, width=0.006, **_ARROWS)
    ax.plot([], [], color=RED, label=f"microphone {longest}")
    ax.plot([], [], color=BLUE, label="the others")
    ax.legend(**BESIDE)
    ax.plot(0, 0, "o", color=INK, mfc="white", zorder=4)
    ax.update_datalim(pulls)
    ax.margins(0.12)
    ax.set(aspect="equal", xlabel="pull to the east", ylabel="pull to the north")
    return ax


def plot_derivatives(xs: Any, curves: Mapping[str, Any], at: float, ax: Axes | None = None) -> Axes:
    """A function and its derivatives, each labelled with its value at one of the `xs`."""
    ax = chart(ax, 7, 3.4)
    for (label, values), colour in zip(curves.items(), (BLUE, ORANGE, GREEN, PURPLE), strict=False):
        value = np.interp(at, xs, values)
        ax.plot(xs, values, color=colour, label=f"{label}({at:g}) = {value:.0f}")
        ax.plot(at, value, "o", color=colour, ms=5)
    ax.axvline(at, color=GREY, lw=0.8, zorder=0)
    ax.set(xlabel="x", ylabel="value")
    ax.legend(**BESIDE)
    return ax


def plot_bowl(
    misfit: Callable[..., Any], bowl: Callable[..., Any], start: Any, bottom: Any, ax: Axes | None = None
) -> Axes:
    """The misfit's contours under those of a quadratic model, and the step to the model's bottom."""
    box = (2.0, 5.0, 0.7, 3.2)
    start, bottom = np.asarray(start), np.asarray(bottom)
    ax = _map(ax, box)
    _draw_landscape(ax, misfit, box)
    low, high = float(bowl(bottom)), float(bowl(start))
    _draw_contours(ax, bowl, box, low + (high - low) * np.array([0.1, 0.45, 1]), colors=BLUE, linewidths=1.3)
    ax.quiver(*start, *(bottom - start), color=INK, width=0.007, **_ARROWS)
    ax.plot(*start, "o", color=INK, mfc="white", zorder=4, label="first guess")
    ax.plot([], [], color=GREY, lw=0.8, label="misfit")
    ax.plot([], [], color=BLUE, lw=1.3, label="bowl")
    ax.legend(**BESIDE)
    return ax


def plot_paths(
    misfit: Callable[..., Any], paths: Mapping[str, Any], box: Box, boat: Any, ax: Axes | None = None
) -> Axes:
    """Each path (steps, 2) over the contours of the misfit, within (west, east, south, north)."""
    ax = _map(ax, box)
    _draw_landscape(ax, misfit, box)
    for (label, path), colour in zip(paths.items(), (BLUE, ORANGE), strict=False):
        ax.plot(*np.transpose(path), "o-", color=colour, ms=3.5, lw=1.2, label=label)
        ax.plot(*path[0], "o", color=INK, mfc="white", zorder=4)
    ax.plot(*np.asarray(boat), "*", color=RED, ms=11, label="boat")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    return ax


def plot_convergence(paths: Mapping[str, Any], best: Any, ax: Axes | None = None) -> Axes:
    """How far each step of each path is from the best position, down to a millimetre."""
    ax = chart(ax, 4, 3.2)
    for (label, path), colour in zip(paths.items(), (BLUE, ORANGE), strict=False):
        metres = 1000 * np.linalg.norm(np.asarray(path) - best, axis=1)
        ax.semilogy(np.maximum(metres, 1e-3), "o-", color=colour, ms=3.5, lw=1.2, label=label)
    ax.set(xlabel="step", ylabel="metres from the minimum")
    ax.yaxis.set_major_formatter("{x:g}")
    return ax


def plot_taylor(
    xs: Any, exact: Any, polynomials: Mapping[int, Any], centre: float, ax: Axes | None = None
) -> Axes:
    """A function's values, and those of its Taylor polynomial of each order."""
    ax = chart(ax, 7, 3.4)
    ax.plot(xs, exact, color=INK, lw=2.5, label="loudness")
    for order, values in polynomials.items():
        ax.plot(xs, values, lw=1.4, label=f"order {order}")
    ax.plot(centre, np.interp(centre, xs, exact), "o", color=INK, mfc="white")
    ax.set(xlabel="x, the boat's place on its course", ylabel="loudness", ylim=(0, 1.5 * np.max(exact)))
    ax.legend(**BESIDE)
    return ax


def plot_program_sizes(sizes: Mapping[str, Mapping[int, int]], ax: Axes | None = None) -> Axes:
    """The number of operations against the derivative's order, for each method."""
    ax = chart(ax, 7, 3.2)
    for (label, by_order), marker in zip(sizes.items(), "os", strict=False):
        ax.plot(list(by_order), list(by_order.values()), marker=marker, ms=5, label=label)
    ax.set(xlabel="order of the derivative", ylabel="operations in the jaxpr", ylim=(0, None))
    ax.legend(**BESIDE)
    return ax


def plot_masked_slopes(angles: Any, slopes: Mapping[str, Any], weights: Any, ax: Axes | None = None) -> Axes:
    """A row for each set of slopes: the weights that `where` sends back, times those slopes."""
    rows: list[list[Panel | str]] = []
    weights = np.asarray(weights, float)
    caption = "at " + ", ".join(f"{angle:g}" for angle in np.asarray(angles))
    for label, values in slopes.items():
        slope = np.round(np.asarray(values), 2)
        arrays = {"weight from where": weights, "slope of the branch": slope, "gradient": weights * slope}
        first, second, product = (
            Panel(array, title, colours=np.where(np.isnan(array), RED, "0.7"), caption=caption)
            for title, array in arrays.items()
        )
        rows.append([label, first, "×", second, "=", product])
    return plot_arrays(*rows, ax=ax)
