"""Figures for the tour of the library."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import arrow, box, canvas, chart, picture, text_width, write
from jaxbook.plots.style import BESIDE, MUTED

_SIDE = 2.0  # Of one picture, in canvas units.


def plot_digits(rows: Mapping[str, Any], captions: Any = None, ax: Axes | None = None) -> Axes:
    """Named rows of pictures, with a caption under each column."""
    step = _SIDE + 0.2
    left = max(text_width(name, 0.36) for name in rows) + 0.3
    columns = max(map(len, rows.values()))
    texts = [] if captions is None else [str(caption) for caption in captions]
    lines = max((len(text.splitlines()) for text in texts), default=0)
    ax = canvas(ax, left + step * columns, step * len(rows) + 0.45 * lines)
    for row, (name, images) in enumerate(rows.items()):
        write(ax, left - 0.3, step * row + _SIDE / 2, name, 0.36, ha="right")
        for column, image in enumerate(np.asarray(images)):
            picture(ax, left + step * column, step * row, image, _SIDE)
    for column, text in enumerate(texts):
        write(ax, left + step * column + _SIDE / 2, step * len(rows), text, 0.36, va="top")
    return ax


def plot_sizes(pictures: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Pictures of different resolutions, drawn to one size."""
    side, step = 3.6, 4.4
    ax = canvas(ax, step * len(pictures), side + 1.3)
    for column, (name, image) in enumerate(pictures.items()):
        middle = step * (column + 0.5)
        picture(ax, middle - side / 2, 0.7, image, side)
        write(ax, middle, 0.3, name, 0.34)
        write(ax, middle, side + 1.1, str(image.shape), 0.3, color=MUTED)
    return ax


def plot_package_map(installed: Collection[str], ax: Axes | None = None) -> Axes:
    """The parts of JAX that the tour visits, in rows by how far they can be relied on."""
    tiers = {
        "build on these": (BLUE, ["numpy", "random", "ops", "lax", "image", "scipy", "nn", "tree"]),
        "use, but\nexpect change": (ORANGE, ["experimental", "example_libraries"]),
        "leave alone": (GREY, ["interpreters", "lib", "tools", "_src"]),
    }
    jobs = {
        "numpy": "measure\ndistances",
        "random": "split the\ndata",
        "ops": "average\neach digit",
        "lax": "make a\nshortlist",
        "image": "shrink\na scan",
        "scipy": "shift\nand blur",
        "nn": "build\na loss",
        "tree": "count\nparameters",
        "experimental": "catch a bad label",
        "example_libraries": "build and train a network",
        "interpreters": "transformations' insides",
        "lib": "an old door to jaxlib",
        "tools": "conversion scripts",
        "_src": "the implementation",
    }
    left, width, step = 3.4, 16.8, 2.2
    ax = canvas(ax, left + width, step * len(tiers) - 0.7)
    for row, (advice, (colour, names)) in enumerate(tiers.items()):
        write(ax, left - 0.3, step * row + 0.4, advice, 0.34, ha="right", weight="bold")
        present = [name for name in names if name in installed]
        for column, name in enumerate(present):
            each = width / len(present)
            x = left + each * (column + 0.5)
            box(ax, x, step * row + 0.4, (each - 0.15, 0.8), name, tint(colour))
            write(ax, x, step * row + 0.95, jobs[name], 0.29, va="top", color=MUTED)
    return ax


def plot_segments(values: Any, labels: Any, sums: Any, ax: Axes | None = None) -> Axes:
    """Rows coloured by their labels, and the sum of the rows of each colour."""
    colours = np.array(PALETTE)[np.asarray(labels)][:, None]
    return plot_arrays(
        [
            Panel(np.asarray(labels)[:, None], "label", colours=colours, caption=""),
            Panel(values, "values", colours=colours),
            "segment_sum →",
            Panel(sums, "sums", colour_axis=0, show_indices=True),
        ],
        ax=ax,
    )


def plot_by_setting(
    settings: Any, accuracies: Mapping[str, Any], xlabel: str, log: bool = False, ax: Axes | None = None
) -> Axes:
    """Accuracy on the validation pictures against a setting, with the best of each line ringed."""
    ax = chart(ax, 6.5, 3)
    for colour, (name, values) in zip(PALETTE, accuracies.items(), strict=False):
        ax.plot(settings, values, "o-", color=colour, label=name, ms=4)
        best = int(np.argmax(values))
        ax.plot(settings[best], values[best], "o", mfc="none", mec=INK, ms=11)
    ax.set(xlabel=xlabel, ylabel="validation accuracy", xscale="log" if log else "linear")
    ax.margins(y=0.1)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(**BESIDE)
    return ax


def plot_loss_steps(steps: Mapping[str, Any], label: int, ax: Axes | None = None) -> Axes:
    """A row of ten numbers for each step from logits to a loss, with the right digit's column outlined."""
    table = np.array([[f"{value:.2f}" for value in np.asarray(row).tolist()] for row in steps.values()])
    left, wide, high = 4.4, 1.5, 0.85
    ax = canvas(ax, left + wide * table.shape[1], high * (len(table) + 1))
    write(ax, left - 0.3, high / 2, "digit", 0.34, ha="right", color=MUTED)
    for row, name in enumerate(steps):
        write(ax, left - 0.3, high * (row + 1.5), name, 0.34, ha="right")
    for column, texts in enumerate(table.T):
        x = left + wide * (column + 0.5)
        write(ax, x, high / 2, str(column), 0.34, color=MUTED)
        fill = tint(ORANGE) if column == label else tint(BLUE, 0.2)
        for row, text in enumerate(texts):
            shown = "0" if text in ("0.00", "-0.00") and row >= 3 else text.replace("-", "−")
            box(ax, x, high * (row + 1.5), (wide - 0.1, high - 0.1), shown, fill, column == label, 0.32)
    return ax


def plot_activations(xs: Any, curves: Mapping[str, tuple[Any, Any]], ax: Axes | None = None) -> Axes:
    """A small chart for each function, with its derivative."""
    columns = 4
    rows = -(-len(curves) // columns)
    ax = chart(ax, 8.6, 2.1 * rows)
    ax.set_axis_off()
    for index, (name, (values, slopes)) in enumerate(curves.items()):
        row, column = divmod(index, columns)
        panel = ax.inset_axes((column / columns, 1 - (row + 0.85) / rows, 0.82 / columns, 0.72 / rows))
        panel.axhline(0, color=tint(GREY), lw=0.8)
        panel.plot(xs, values, color=BLUE, label="f(x)")
        panel.plot(xs, slopes, color=ORANGE, ls="--", label="f′(x)")
        panel.set(title=name, ylim=(-1.3, 2.3), xticks=[-4, 0, 4], yticks=[-1, 0, 1, 2])
        panel.set_xlabel("x" if row == rows - 1 else "")
        if index == 0:
            panel.legend(loc="upper left", borderaxespad=0.1, handlelength=1.4)
    return ax


def plot_optimiser_styles(ax: Axes | None = None) -> Axes:
    """One step in each library, showing where the parameters are kept."""
    ax = canvas(ax, 19.6, 6.4)
    function, params, memory = tint(GREY, 0.3), tint(BLUE), tint(ORANGE)

    write(ax, 0, 0.2, "jax.example_libraries.optimizers", 0.36, ha="left", weight="bold")
    for x, title in ((4.6, "state"), (13.0, "new state")):
        box(ax, x, 1.75, (4.9, 1.5), "", "white", outline=True)
        write(ax, x, 1.3, title, 0.32)
        box(ax, x - 1.15, 2.0, (2.1, 0.7), "params", params)
        box(ax, x + 1.15, 2.0, (2.1, 0.7), "averages", memory)
    box(ax, 8.8, 1.75, (2.0, 0.8), "update", function)
    box(ax, 8.8, 0.4, (2.2, 0.7), "gradients", tint(GREEN))
    box(ax, 18.0, 1.75, (2.9, 0.8), "get_params", function)
    for start, end in ((7.1, 7.8), (9.8, 10.5), (15.5, 16.5)):
        arrow(ax, (start, 1.75), (end, 1.75))
    arrow(ax, (8.8, 0.75), (8.8, 1.35))

    write(ax, 0, 3.5, "optax", 0.36, ha="left", weight="bold")
    box(ax, 4.6, 4.3, (3.6, 0.7), "gradients", tint(GREEN))
    box(ax, 4.6, 5.2, (3.6, 0.7), "state: averages", memory)
    box(ax, 4.6, 6.1, (3.6, 0.7), "params", params)
    box(ax, 8.8, 4.75, (2.0, 1.6), "update", function)
    box(ax, 12.2, 4.3, (2.6, 0.7), "updates", tint(GREEN))
    box(ax, 12.2, 5.2, (2.6, 0.7), "new state", memory)
    box(ax, 14.7, 6.1, (3.2, 0.7), "apply_updates", function)
    box(ax, 18.3, 6.1, (2.6, 0.7), "new params", params)
    for y in (4.3, 5.2):
        arrow(ax, (6.4, y), (7.8, y))
        arrow(ax, (9.8, y), (10.9, y))
    arrow(ax, (6.4, 6.1), (13.1, 6.1))
    arrow(ax, (8.8, 6.1), (8.8, 5.55))
    arrow(ax, (13.5, 4.3), (14.7, 5.75), connectionstyle="angle,angleA=0,angleB=90")
    arrow(ax, (16.3, 6.1), (17.0, 6.1))
    return ax


def plot_losses(losses: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Two training curves, the second drawn thinly over the first."""
    ax = chart(ax, 7.5, 3)
    styles = ((tint(BLUE, 0.6), 3.5), (RED, 0.7))
    for (name, values), (colour, width) in zip(losses.items(), styles, strict=True):
        ax.semilogy(np.asarray(values), color=colour, lw=width, label=name)
    ax.set(xlabel="step", ylabel="loss on the batch")
    ax.legend()
    return ax


def plot_report(accuracies: Mapping[str, Sequence[float]], ax: Axes | None = None) -> Axes:
    """Each reader's accuracy on tidy and on shaky test pictures."""
    ax = chart(ax, 7.5, 3)
    places = np.arange(len(accuracies))
    for column, name in enumerate(("tidy", "shaky")):
        values = [float(pair[column]) for pair in accuracies.values()]
        bars = ax.barh(places + 0.38 * (column - 0.5), values, 0.36, label=name)
        ax.bar_label(bars, fmt="{:.0%}", padding=3)
    ax.set_yticks(places, list(accuracies))
    ax.set(xlabel="test accuracy", xlim=(0, 1.08), ylim=(len(places) - 0.5, -0.5))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(**BESIDE)
    return ax
