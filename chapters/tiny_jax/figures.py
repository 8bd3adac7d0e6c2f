"""Figures for the tiny JAX chapter. They read programs and tracers by their attributes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from jaxbook.chapters import tiny_jax as tiny
from jaxbook.plots import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import arrow, box, canvas, text_width, write
from jaxbook.plots.style import MUTED

_PLAIN = tint(GREY, 0.25)
_TRACER_COLOURS = {"Dual": BLUE, "Batch": GREEN, "Variable": PURPLE}


def plot_pendulums(
    times: Any, readings: Any, swing: Callable[..., Any] | None = None, dampings: Any = None
) -> Figure:
    """A panel of readings for each of six pendulums, with the fitted swing if there is one."""
    import matplotlib.pyplot as plt  # Importing it picks a backend, so wait until one is needed.

    figure, axes = plt.subplots(2, 3, figsize=(8.5, 3.6), sharex=True, sharey=True)
    fine = np.linspace(0, times[-1], 200)
    for index, (ax, angles) in enumerate(zip(axes.flat, readings, strict=True)):
        ax.axhline(0, color=_PLAIN, lw=1)
        ax.plot(times, angles, "o", ms=3, color=BLUE)
        title = f"pendulum {index}"
        if swing:
            ax.plot(fine, swing(dampings[index], fine), color=ORANGE, lw=1.4, zorder=1.9)
            title += f": damping {dampings[index]:.2f}"
        ax.set_title(title, fontsize=10)
    figure.supxlabel("time in seconds", fontsize=10)
    figure.supylabel("angle", fontsize=10)
    return figure


def plot_dispatch(ax: Axes | None = None) -> Axes:
    """The way of one operation through the engine."""
    ax = canvas(ax, 18, 5.3)
    box(ax, 1.3, 2.2, (2.6, 1.4), "your code\nx * y", _PLAIN)
    box(ax, 5.2, 2.2, (3, 1.4), "a primitive\nmul(x, y)", tint(ORANGE))
    box(ax, 9.6, 2.2, (3.6, 1.4), "apply: is any\nargument a tracer?", tint(ORANGE), letters=0.33)
    box(ax, 15.7, 0.8, (4.4, 1.4), "NumPy computes\nthe result", _PLAIN)
    box(ax, 15.7, 3.3, (4.4, 1.4), "the tracer's handle\napplies its rule", tint(BLUE))
    arrow(ax, (2.6, 2.2), (3.7, 2.2))
    arrow(ax, (6.7, 2.2), (7.8, 2.2))
    arrow(ax, (11.4, 1.9), (13.5, 0.8))
    arrow(ax, (11.4, 2.5), (13.5, 3.3))
    write(ax, 12.2, 1.0, "no", 0.34)
    write(ax, 12.2, 3.3, "yes", 0.34)
    ax.plot([15.7, 15.7, 5.2], [4.0, 4.6, 4.6], color=BLUE, lw=1.4)
    arrow(ax, (5.2, 4.6), (5.2, 2.9), BLUE, shrinkA=0)
    write(ax, 10.4, 5.05, "the rule calls primitives, on what was inside the tracer", 0.34, color=BLUE)
    return ax


def _variables(program: Any) -> list[Any]:
    return [*program.inputs, *(step.result for step in program.steps)]


def _lay_out(sources: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    """A column and a row for each box, given those that feed it. A step stands just before its first user."""
    columns: list[int] = []
    for used in sources:
        columns.append(max((columns[i] + 1 for i in used), default=0))
    for index in reversed(range(len(sources))):
        if sources[index]:
            users = [columns[user] - 1 for user, used in enumerate(sources) if index in used]
            columns[index] = min(users, default=columns[index])
    places: list[tuple[int, int]] = []
    for column, used in zip(columns, sources, strict=True):
        start, row = min((places[i] for i in used), key=lambda place: place[1], default=(-1, 0))
        while any((passed, row) in places for passed in range(start + 1, column + 1)):
            row += 1
        places.append((column, row))
    return places


def _plot_graph(
    program: Any, labels: Sequence[str], notes: Sequence[str], colour: str, backwards: bool, ax: Axes | None
) -> Axes:
    """A box for each input and step, with its turn above it and a note below."""
    first, numbers = len(program.inputs), {id(x): i for i, x in enumerate(_variables(program))}
    steps = [[numbers[id(x)] for x in step.args if id(x) in numbers] for step in program.steps]
    sources: list[list[int]] = [[] for _ in range(first)] + steps
    wide, high, gap = 0.3 + max(text_width(label, 0.36) for label in labels), 1.2, 1.1
    centres = [(wide / 2 + (wide + gap) * column, 1.1 + 2.6 * row) for column, row in _lay_out(sources)]
    ax = canvas(ax, max(x for x, _ in centres) + wide / 2, max(y for _, y in centres) + 1.2)
    for index, (x, y) in enumerate(centres):
        box(ax, x, y, (wide, high), labels[index], tint(colour, 0.3) if index >= first else _PLAIN)
        write(ax, x, y + 0.95, notes[index], 0.36, color=colour, weight="bold")
        if index >= first:
            turn = len(centres) - index if backwards else index - first + 1
            write(ax, x, y - 0.85, f"step {turn}", 0.3, color=MUTED)
        for from_x, from_y in (centres[source] for source in sources[index]):
            # An edge that changes rows runs along the lower of the two.
            left, right, low = from_x + wide / 2, x - wide / 2, max(from_y, y)
            path = [(left, from_y + 0.4 * (from_y < y))]
            path += [(left + gap, low)] * (from_y < y) + [(right - gap, low)] * (y < from_y)
            path += [(right, y + 0.4 * (y < from_y))]
            # An arrow of no length would have no direction.
            path = list(dict.fromkeys((round(across, 3), down) for across, down in path))
            *trail, tip = path[::-1] if backwards else path
            ax.plot(*zip(*trail, strict=True), color=MUTED, lw=1.4)
            arrow(ax, trail[-1], tip, MUTED, shrinkA=0)
    return ax


def plot_forward_sweep(args: Sequence[float], tangents: Sequence[float], ax: Axes | None = None) -> Axes:
    """The value and the tangent at each step of `swing`."""
    program = tiny.trace(lambda damping, t: tiny.exp(-damping * t) * tiny.sin(t), *args)
    duals = [tiny.jvp(replace(program, output=x), args, tangents) for x in _variables(program)]
    names = ["damping", "t", "mul by −1", *(step.primitive.name for step in program.steps[1:])]
    labels = [f"{name}\n{value:.3g}" for name, (value, _) in zip(names, duals, strict=True)]
    return _plot_graph(program, labels, [f"{tangent + 0:.3g}" for _, tangent in duals], BLUE, False, ax)


def _describe(program: Any) -> list[str]:
    """For each variable, its name, and the primitive and constants that make it."""
    variables = _variables(program)
    own = set(map(id, variables))
    made_by = ["input"] * len(program.inputs) + [
        " ".join([step.primitive.name, *(f"{x:.3g}" for x in step.args if id(x) not in own)])
        for step in program.steps
    ]
    return [f"v{number}\n{text}" for number, text in enumerate(made_by)]


def plot_backward_sweep(program: Any, run_backwards: Callable[..., Any], ax: Axes | None = None) -> Axes:
    """A linear program of scalars, with the weight that reaches each variable."""
    weights = run_backwards(program._replace(inputs=_variables(program)), 1.0)
    return _plot_graph(program, _describe(program), [f"{weight:.3g}" for weight in weights], RED, True, ax)


class _Nest:
    """A tracer as a box around its fields, or a plain value as text."""

    def __init__(self, x: Any, field: str = "") -> None:
        kind = type(x).__name__
        self.colour = _TRACER_COLOURS.get(kind)
        self.parts = [_Nest(getattr(x, f), f) for f in ("value", "tangent", "examples") if hasattr(x, f)]
        if self.colour:
            text = kind + (f", level {x.level}" if hasattr(x, "level") else "")
        else:
            text = f"array of shape {np.shape(x)}" if np.ndim(x) else f"{x:g}"
        self.text = f"{field}: {text}" if field else text
        inside = sum(part.width + 0.25 for part in self.parts) + 0.25
        self.width: float = max(text_width(self.text, 0.36) + 0.5, inside)
        self.height: float = 0.8 + max((part.height + 0.25 for part in self.parts), default=0)

    def draw(self, ax: Axes, x: float, y: float) -> None:
        fill, edge = (tint(self.colour, 0.22), self.colour) if self.colour else ("white", GREY)
        style = "round,pad=0,rounding_size=0.15"
        ax.add_patch(FancyBboxPatch((x, y), self.width, self.height, style, fc=fill, ec=edge, lw=1.2))
        write(ax, x + 0.25, y + 0.42, self.text, 0.36, ha="left")
        for part in self.parts:
            part.draw(ax, x + 0.25, y + 0.8)
            x += part.width + 0.25


def plot_tracers(tracers: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """What each tracer holds, as boxes within boxes, under its title."""
    nests = {title: _Nest(tracer) for title, tracer in tracers.items()}
    widths = [max(nest.width, text_width(title, 0.38)) + 1 for title, nest in nests.items()]
    ax = canvas(ax, sum(widths) - 1, 0.7 + max(nest.height for nest in nests.values()))
    for index, (title, nest) in enumerate(nests.items()):
        write(ax, sum(widths[:index]), 0.25, title, 0.38, ha="left")
        nest.draw(ax, sum(widths[:index]), 0.7)
    return ax


def plot_copy_and_sum(x: Any, weight: Any, share: Any, ax: Axes | None = None) -> Axes:
    """A column copied along rows on the way forwards, and the rows' weights summed on the way back."""
    copies = np.broadcast_to(x, np.shape(weight))

    def panel(array: Any, title: str) -> Panel:
        return Panel(array, title, colour_axis=0)

    return plot_arrays(
        ["forwards", panel(x, "x"), "broadcast\n⟶", panel(copies, "copies")],
        ["backwards", panel(share, "share of x"), "reduce_sum\n⟵", panel(weight, "their weights")],
        ax=ax,
    )


def plot_alignment(xs: Any, shared: Any, ax: Axes | None = None) -> Axes:
    """A batch of numbers times a shared vector, without and with the broadcast of each example."""
    stretched = np.broadcast_to(xs[:, None], (len(xs), len(shared)))
    examples, vector = Panel(xs, "examples", colour_axis=0), Panel(shared, "shared")
    return plot_arrays(
        ["as they are", examples, "×", vector, "=", Panel(xs * shared, "wrong", colour_axis=0)],
        [
            "each example\nbroadcast first",
            Panel(stretched, "examples", colour_axis=0),
            "×",
            vector,
            "=",
            Panel(stretched * shared, "right", colour_axis=0),
        ],
        ax=ax,
    )
