"""Figures for the chapter on neural networks."""

from collections.abc import Mapping, Sequence
from typing import Any

import jax
import numpy as np
from flax import nnx
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import arrow, box, canvas, chart, picture, write
from jaxbook.plots.style import BESIDE, MUTED
from jaxbook.plots.trees import Layout

from . import _dotted


def plot_images(images: Any, labels: Any, ax: Axes | None = None) -> Axes:
    """Images (n, height, width, 1) in one or two rows, each with its label."""
    columns = len(images) if len(images) < 10 else -(-len(images) // 2)
    ax = canvas(ax, 2.4 * columns - 0.2, 2.9 * -(-len(images) // columns) - 0.2)
    for index, (image, label) in enumerate(zip(images, labels, strict=True)):
        row, column = divmod(index, columns)
        picture(ax, 2.4 * column, 2.9 * row, image[..., 0], 2.2)
        write(ax, 2.4 * column + 1.1, 2.9 * row + 2.5, f"label {label}", 0.32)
    return ax


def plot_module(model: Any, ax: Axes | None = None) -> Axes:
    """A module as a pytree, without the empty nodes that NNX adds for its own use."""

    def pruned(node: Layout) -> Layout:
        node.children = [pruned(child) for child in node.children if child.is_leaf or child.children]
        return node

    root = pruned(Layout.of(model, lambda leaf: f"array of shape {leaf.shape}"))
    ax = canvas(ax, root.width, root.height)
    root.draw(ax, root.width / 2, 0)
    return ax


def plot_split(model: Any, ax: Axes | None = None) -> Axes:
    """A model of linear layers, and the graph definition and the state that `split` makes of it."""
    layers = [
        f"{name}: Linear, {layer.in_features} in, {layer.out_features} out"
        for name, layer in nnx.iter_children(model)
    ]
    arrays = [f"{_dotted(path)}: Param {each.shape}" for path, each in nnx.to_flat_state(nnx.state(model))]
    ax = canvas(ax, 17, 6.3)
    box(ax, 1.8, 3.3, (3.6, 1.4), "model", tint(GREY, 0.25))
    write(ax, 13.2, 0.2, "graphdef: everything static", 0.36)
    box(ax, 13.2, 1.5, (7.4, 1.9), "\n".join([type(model).__name__, *layers]), tint(ORANGE))
    write(ax, 13.2, 3.4, "state: the variables, by name", 0.36)
    box(ax, 13.2, 5, (7.4, 2.5), "\n".join(arrays), tint(BLUE))
    ax.plot([9.2, 8.9, 8.9, 9.2], [0.55, 0.55, 6.25, 6.25], color=GREY)
    arrow(ax, (3.9, 2.95), (8.6, 2.95))
    write(ax, 6.25, 2.5, "nnx.split(model)", 0.33)
    arrow(ax, (8.6, 3.65), (3.9, 3.65))
    write(ax, 6.25, 4.1, "nnx.merge(graphdef, state)", 0.33)
    return ax


def plot_losses(curves: Mapping[str, Sequence[float]], ax: Axes | None = None) -> Axes:
    """The loss at each step, for each way of taking the steps."""
    ax = chart(ax, 7, 2.7)
    for (label, losses), marker in zip(curves.items(), "osD^", strict=False):
        ax.plot(range(1, len(losses) + 1), losses, marker=marker, ms=5, label=label)
    ax.set(xlabel="call", ylabel="loss on one batch", ylim=(0, None))
    ax.legend(**BESIDE)
    return ax


def plot_round_trip(ax: Axes | None = None) -> Axes:
    """What becomes of a model that is changed inside `jax.jit`, and inside `nnx.jit`."""
    ax = canvas(ax, 19.5, 7.6)
    for top, name in ((0.0, "jax.jit"), (3.5, "nnx.jit")):
        y = top + 1.6
        ax.add_patch(Rectangle((5.2, top), 10.4, 2.6, fc=tint(GREY, 0.12), ec=GREY, ls="--"))
        write(ax, 10.4, top + 0.45, f"inside {name}", 0.36)
        box(ax, 1.7, y, (3.4, 1.3), "your model\nand optimiser", tint(BLUE))
        box(ax, 7.3, y, (3.4, 1.3), "copies, made\nof tracers", tint(ORANGE))
        box(ax, 13.5, y, (3.4, 1.3), "updated\ncopies", tint(GREEN))
        for start, end, text in ((3.4, 5.6, "leaves"), (9, 11.8, "step")):
            arrow(ax, (start, y), (end, y))
            write(ax, (start + end) / 2 - 0.15, y - 0.35, text, 0.32)
    arrow(ax, (15.2, 1.6), (16.5, 1.6), RED)
    write(ax, 18, 1.6, "thrown away", 0.36, color=RED)
    ax.plot([13.5, 13.5, 1.7], [5.8, 6.8, 6.8], color=GREEN, lw=2)
    arrow(ax, (1.7, 6.85), (1.7, 5.75), GREEN, lw=2)
    write(ax, 7.6, 7.25, "their state is returned, and written into your objects", 0.36)
    return ax


def plot_accuracies(scores: Mapping[str, tuple[float, float]], ax: Axes | None = None) -> Axes:
    """Each model's accuracy on the training images and on the test images."""
    ax = chart(ax, 7, 0.8 + 0.8 * len(scores))
    for index, (label, colour) in enumerate((("training images", BLUE), ("test images", ORANGE))):
        shares = [100 * pair[index] for pair in scores.values()]
        bars = ax.barh(np.arange(len(scores)) + 0.38 * index - 0.19, shares, 0.35, color=colour, label=label)
        ax.bar_label(bars, fmt="%.0f%%", padding=3)
    ax.set(xlabel="accuracy in %", ylabel="reader", xlim=(0, 110), ylim=(len(scores) - 0.5, -0.5))
    ax.set_yticks(range(len(scores)), list(scores))
    ax.legend(**BESIDE)
    return ax


def plot_window(image: Any, kernel: Any, result: Any, at: tuple[int, int], ax: Axes | None = None) -> Axes:
    """One window of an image, and the entry of the convolution's result that it makes."""
    window, entry = np.zeros(image.shape, bool), np.zeros(result.shape, bool)
    window[at[0] : at[0] + kernel.shape[0], at[1] : at[1] + kernel.shape[1]] = entry[at] = True
    names = ("height", "width")
    before, after = (
        Panel(array, title, colours=np.where(mask, BLUE, "0.7"), highlight=mask, axis_names=names)
        for array, title, mask in ((image, "image", window), (np.round(result, 3), "result", entry))
    )
    return plot_arrays([before, "·", Panel(kernel, "kernel", colours=ORANGE), "→", after], ax=ax)


def plot_moved(images: Any, maps: Any, ax: Axes | None = None) -> Axes:
    """Each image beside its feature map, in which the largest value is ringed."""
    maps = np.asarray(maps)[..., 0]
    ax, limit = canvas(ax, 10.5 * len(maps) - 1.5, 5.3), np.abs(maps).max()
    for index, (image, values) in enumerate(zip(images, maps, strict=True)):
        x = 10.5 * index
        picture(ax, x, 0.6, image[..., 0], 4)
        write(ax, x + 2, 0.2, "image", 0.36)
        arrow(ax, (x + 4.15, 2.6), (x + 4.85, 2.6))
        ax.imshow(values, cmap="RdBu", vmin=-limit, vmax=limit, extent=(x + 5, x + 9, 4.6, 0.6))
        write(ax, x + 7, 0.2, "feature map", 0.36)
        row, column = (np.array(np.unravel_index(values.argmax(), values.shape)) + 0.5) * 4 / len(values)
        ax.plot(x + 5 + column, 0.6 + row, "o", mfc="none", mec=INK, ms=15, mew=1.5)
        write(ax, x + 7, 5, f"largest value: {values.max():.2f}", 0.36)
    return ax


def plot_dropout(calls: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """The result of each call, with the dropped entries in grey."""
    rows: list[list[Panel | str]] = [
        [label, Panel(row, colours=np.where(np.asarray(row) == 0, "0.7", BLUE), caption="")]
        for label, row in calls.items()
    ]
    return plot_arrays(*rows, ax=ax)


def plot_running_means(curves: Mapping[float, Sequence[float]], mean: float, ax: Axes | None = None) -> Axes:
    """The running mean after each call, for each momentum, and the mean that it approaches."""
    ax = chart(ax, 7, 2.7)
    for momentum, values in curves.items():
        ax.plot(values, label=f"momentum {momentum}")
    ax.axhline(mean, color=GREY, ls="--", lw=1, label="the batch's mean")
    ax.set(xlabel="calls in training mode", ylabel="running mean of channel 1")
    ax.legend(**BESIDE)
    return ax


@nnx.jit
def _stages(reader: Any, images: jax.Array) -> list[jax.Array]:
    first = reader.first(images)
    pooled = nnx.max_pool(first, (2, 2), strides=(2, 2))
    second = reader.second(pooled)
    return [images, first, pooled, second, second.max(axis=(1, 2)), reader(images)]


def plot_stages(reader: Any, image: Any, ax: Axes | None = None) -> Axes:
    """What each stage of the lesson's `Reader` makes of one image, with a small square for each channel."""
    stages = [np.asarray(stage)[0] for stage in _stages(reader, image[None])]
    titles = ["image", "first block", "max_pool", "second block", "max", "head"]
    lefts, widths = [0, 3.8, 9.2, 13, 18.4, 20.2], [3, 4.6, 3, 4.6, 1, 2.6]
    ax = canvas(ax, 22.8, 6.2)
    for stage, title, left, width in zip(stages, titles, lefts, widths, strict=True):
        write(ax, left + width / 2, 0.25, title, 0.42)
        write(ax, left + width / 2, 5.9, str(stage.shape), 0.38, color=MUTED)
        if left:
            arrow(ax, (left - 0.7, 3.1), (left - 0.1, 3.1))
        if stage.ndim == 3:
            across = round(stage.shape[2] ** 0.5)
            side = width / across
            for channel in range(stage.shape[2]):
                row, column = divmod(channel, across)
                corner = left + column * side, 3.1 - width / 2 + row * side
                picture(ax, *corner, stage[..., channel] / stage.max(), 0.92 * side)
    features, logits = stages[-2:]
    ax.imshow(features[:, None], cmap="gray_r", vmin=0, extent=(18.6, 19.2, 5.4, 0.8))
    step = 4.6 / len(logits)
    for label, logit in enumerate(logits):
        fill = tint(BLUE) if logit == logits.max() else tint(GREY, 0.2)
        text = f"{label}:  {logit:.1f}".replace("-", "−")
        box(ax, 21.5, 0.8 + (label + 0.5) * step, (2.4, 0.9 * step), text, fill)
    return ax


def plot_filters(model: Any, filters: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """A row for each of the model's variables, and a column for each filter, marked where it selects."""
    variables = list(nnx.to_flat_state(nnx.state(model)))
    ax = canvas(ax, 4.2 + 3.7 * len(filters), 0.7 + 0.6 * len(variables))
    for row, (path, _) in enumerate(variables):
        write(ax, 4, 1 + 0.6 * row, _dotted(path), 0.34, ha="right")
    for column, (name, which) in enumerate(filters.items()):
        x = 6.05 + 3.7 * column
        selected = {path for path, _ in nnx.to_flat_state(nnx.state(model, which))}
        write(ax, x, 0.25, name, 0.32)
        for row, (path, _) in enumerate(variables):
            text, fill = ("selected", tint(BLUE)) if path in selected else ("", tint(GREY, 0.12))
            box(ax, x, 1 + 0.6 * row, (3.5, 0.52), text, fill, letters=0.3)
    return ax


def plot_transfer(results: Mapping[str, Sequence[tuple[float, float]]], ax: Axes | None = None) -> Axes:
    """Each run's accuracy on the new digits and on the old ones, with each method's mean on the new."""
    ax = chart(ax, 7.5, 3.5)
    for (label, runs), colour, marker in zip(results.items(), (ORANGE, BLUE, GREEN), "so^", strict=False):
        new, old = 100 * np.array(runs).T
        ax.plot(old, new, marker, color=colour, ms=7, alpha=0.8, label=label)
        ax.axhline(new.mean(), color=colour, lw=1, ls="--")
    ax.plot([], [], color=GREY, lw=1, ls="--", label="mean of the runs")
    ax.set(xlabel="accuracy on 0 to 6 with the old head, in %", ylabel="accuracy on 7 to 9, in %")
    ax.set(xlim=(0, 103), ylim=(40, 100))
    ax.legend(**BESIDE)
    return ax


def plot_layouts(ax: Axes | None = None) -> Axes:
    """The order of the axes of each kind of array, in Flax and in Equinox."""
    colours = {"height": BLUE, "width": GREEN, "channels": ORANGE, "in": ORANGE, "out": PURPLE, "1": GREY}
    layouts = {
        "one image": ("height width channels", "channels height width"),
        "convolution kernel": ("height width in out", "out in height width"),
        "convolution bias": ("out", "out 1 1"),
        "linear kernel": ("in out", "out in"),
    }
    ax = canvas(ax, 20.4, 0.6 + len(layouts))
    for side, (library, left) in enumerate((("Flax", 4.2), ("Equinox", 12.9))):
        write(ax, left, 0.2, library, 0.42, ha="left")
        for row, orders in enumerate(layouts.values()):
            for index, name in enumerate(orders[side].split()):
                box(ax, left + 0.9 + 1.9 * index, 1.1 + row, (1.8, 0.75), name, tint(colours[name]))
    for row, kind in enumerate(layouts):
        write(ax, 3.8, 1.1 + row, kind, 0.36, ha="right")
    return ax
