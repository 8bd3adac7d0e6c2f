"""Figures for the pytrees chapter."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import numpy as np
from jax.tree_util import is_tree_node, keystr
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import arrow, box, canvas, chart, text_width, write
from jaxbook.plots.style import BESIDE, MUTED
from jaxbook.plots.trees import Layout

_LETTER = 0.32
_PALE = tint(GREY, 0.25)


def _label(leaf: Any) -> str:
    """An array as a jaxpr writes it, such as f32[8,4], since a bare shape would look like a tuple."""
    if not isinstance(leaf, jax.Array):
        return str(leaf)
    return f"{leaf.dtype.kind}{8 * leaf.dtype.itemsize}[{','.join(map(str, leaf.shape))}]"


def _layout(tree: Any, label: Callable[[Any], str] = _label) -> Layout:
    return Layout.of(tree, label)


def plot_tide(
    hours: Any,
    heights: Any,
    grid: Any = None,
    curves: Mapping[str, Any] | None = None,
    truth: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """The gauge's readings with the longest gap shaded, and any curves over `grid`."""
    hours = np.asarray(hours)
    ax = chart(ax, 8, 3.2)
    gap = np.diff(hours).argmax()
    ax.axvspan(hours[gap], hours[gap + 1], color=tint(GREY, 0.15), lw=0)
    ax.text(hours[gap : gap + 2].mean(), -1.9, "gauge broken", ha="center", color=MUTED)
    for label, curve in (curves or {}).items():
        ax.plot(grid, curve, label=label, lw=1.5)
    if truth is not None:
        ax.plot(grid, truth, "--", color=INK, lw=1.3, label="true tide")
    ax.plot(hours, heights, "o", color=INK, ms=3.5, label="readings")
    ax.set(xlabel="hour of the day", ylabel="height above mean level (m)", xticks=range(0, 25, 3))
    if curves:
        ax.legend(**BESIDE)
    return ax


def plot_losses(curves: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """The loss against the number of gradients computed, on logarithmic axes."""
    ax = chart(ax, 7, 2.9)
    for label, losses in curves.items():
        ax.loglog(1 + np.arange(len(losses)), np.minimum.accumulate(np.asarray(losses)), label=label)
    ax.set(xlabel="gradients computed", ylabel="lowest loss so far (m²)")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.legend()
    return ax


def plot_flattening(tree: Any, ax: Axes | None = None) -> Axes:
    """A tree, and beside it the two things that flattening makes of it."""
    whole, hollow = _layout(tree), _layout(tree, lambda _: "*")
    labels = [_label(leaf) for leaf in jax.tree.leaves(tree)]
    pitch = max(text_width(label, _LETTER) for label in labels) + 0.55
    right = max(hollow.width, pitch * len(labels))
    ax = canvas(ax, whole.width + 2.8 + right, whole.height + 2.7)
    write(ax, whole.width / 2, 0.2, "pytree", 0.38, weight="bold")
    whole.draw(ax, whole.width / 2, 0.7)
    x, y = whole.width + 0.3, whole.height / 2 + 0.5
    arrow(ax, (x, y), (x + 2.2, y))
    arrow(ax, (x + 2.2, y + 0.5), (x, y + 0.5))
    write(ax, x + 1.1, y - 0.35, "flatten", _LETTER)
    write(ax, x + 1.1, y + 0.9, "unflatten", _LETTER)
    middle = whole.width + 2.8 + right / 2
    write(ax, middle, 0.2, "structure", 0.38, weight="bold")
    hollow.draw(ax, middle, 0.7, lambda node: _PALE if node.is_leaf else None)
    write(ax, middle, whole.height + 1.5, "leaves", 0.38, weight="bold")
    for index, label in enumerate(labels):
        x = middle + pitch * (index - (len(labels) - 1) / 2)
        box(ax, x, whole.height + 2.3, (pitch - 0.1, 0.7), label, tint(BLUE), letters=_LETTER)
    return ax


def plot_mapping(before: Any, after: Any, words: str, ax: Axes | None = None) -> Axes:
    """Two trees, with a labelled arrow from the first to the second."""
    first, second = _layout(before), _layout(after)
    gap = text_width(words, _LETTER) + 1
    ax = canvas(ax, first.width + gap + second.width, max(first.height, second.height))
    first.draw(ax, first.width / 2, 0)
    second.draw(ax, first.width + gap + second.width / 2, 0, lambda n: tint(GREEN) if n.is_leaf else None)
    y = first.height / 2 - 0.5
    arrow(ax, (first.width + 0.3, y), (first.width + gap - 0.3, y))
    write(ax, first.width + gap / 2, y - 0.4, words, _LETTER)
    return ax


def plot_gradient_route(params: Any, ax: Axes | None = None) -> Axes:
    """How `grad` sends the leaves through its machinery, and the structure round it."""
    count = len(jax.tree.leaves(params))
    ax = canvas(ax, 19, 0.42 * count + 2.4)
    y = 0.21 * count + 0.7
    box(ax, 1, y, (2, 1), "params", tint(ORANGE))
    box(ax, 18, y, (2, 1), "gradient", tint(ORANGE))
    box(ax, 9.5, y, (4, 0.42 * count), "differentiate a\nfunction of\nplain arrays", _PALE)
    for x, colour, title in [(5.5, BLUE, f"{count} leaves"), (13.5, GREEN, f"{count} gradients")]:
        write(ax, x, 0.25, title, _LETTER)
        for index in range(count):
            box(ax, x, 0.91 + 0.42 * index, (1.6, 0.34), "", tint(colour))
    for start, end, words in [
        (2.1, 4.6, "flatten"),
        (6.4, 7.4, ""),
        (11.6, 12.6, ""),
        (14.4, 16.9, "unflatten"),
    ]:
        arrow(ax, (start, y), (end, y))
        write(ax, (start + end) / 2, y - 0.35, words, _LETTER)
    low = 0.42 * count + 1.6
    ax.plot([3.3, 3.3, 15.7], [y + 0.1, low, low], color=ORANGE, lw=1.6)
    arrow(ax, (15.7, low + 0.04), (15.7, y + 0.1), ORANGE, lw=1.6)
    write(ax, 9.5, low + 0.4, "the structure waits outside", _LETTER)
    return ax


def plot_update(rows: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Trees of one structure as rows, with a column for each leaf and a square for each number."""
    first = next(iter(rows.values()))
    paths = [keystr(path).replace("][", "]\n[", 1) for path, _ in jax.tree.leaves_with_path(first)]
    side, margin, pitch = 0.24, 3.2, 2.5
    tall = side * max(len(np.atleast_2d(leaf)) for leaf in jax.tree.leaves(first)) + 0.4
    ax = canvas(ax, margin + pitch * len(paths), 1 + tall * len(rows))
    for column, path in enumerate(paths):
        x = margin + pitch * (column + 0.5)
        box(ax, x, 1 + tall * len(rows) / 2, (pitch - 0.2, tall * len(rows)), "", tint(GREY, 0.14))
        write(ax, x, 0.45, path, 0.3)
    for row, (name, tree) in enumerate(rows.items()):
        y = 1 + tall * (row + 0.5)
        write(ax, margin - 0.2, y, name, 0.36, ha="right")
        leaves = [np.atleast_2d(leaf) for leaf in jax.tree.leaves(tree)]
        largest = max(np.abs(leaf).max() for leaf in leaves)
        for column, leaf in enumerate(leaves):
            left, top = margin + pitch * (column + 0.5) - side * leaf.shape[1] / 2, y - side * len(leaf) / 2
            for (i, j), value in np.ndenumerate(leaf):
                fill = tint(BLUE if value > 0 else RED, float(np.sqrt(abs(value) / largest)))
                ax.add_patch(Rectangle((left + side * j, top + side * i), side, side, fc=fill, ec="white"))
    return ax


def _first_difference(first: Layout, second: Layout) -> str | None:
    def outline(node: Layout) -> Any:
        return "leaf" if node.is_leaf else (node.text, [child.key for child in node.children])

    if outline(first) != outline(second):
        return first.path
    inner = map(_first_difference, first.children, second.children)
    return next((path for path in inner if path is not None), None)


def plot_mismatches(tree: Any, others: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """A tree, and others beside it with the container that differs from it in red."""
    trees = {name: _layout(each) for name, each in {"first tree": tree, **others}.items()}
    original = trees["first tree"]
    widths = [max(each.width, text_width(name, 0.36)) + 1 for name, each in trees.items()]
    ax = canvas(ax, sum(widths), 0.7 + max(each.height for each in trees.values()))
    for index, (name, each) in enumerate(trees.items()):
        x, path = sum(widths[:index]) + widths[index] / 2, _first_difference(original, each)
        write(ax, x, 0.2, name, 0.36)
        each.draw(ax, x, 0.7, _colouring({path: tint(RED, 0.8)}))
    ax.axvline(widths[0], color=GREY, lw=0.8, ls=":")
    return ax


def _colouring(fills: Mapping[Any, str]) -> Callable[[Layout], str | None]:
    return lambda node: fills.get(node.path)


def plot_path(tree: Any, path: Sequence[Any], ax: Axes | None = None) -> Axes:
    """A tree in grey, with the nodes along one path in colour."""
    drawn, name = _layout(tree), keystr(tuple(path))
    ax = canvas(ax, drawn.width, drawn.height + 0.7)
    write(ax, drawn.width / 2, 0.2, f"params{name}", 0.36)
    drawn.draw(ax, drawn.width / 2, 0.7, lambda node: None if name.startswith(node.path) else _PALE)
    return ax


def plot_traversal(
    children: Sequence[Any], acc: Any, fn: Callable[[Any, Any], Any], ax: Axes | None = None
) -> Axes:
    """One box for each call of `fn(child, acc)`, with the accumulator passing through."""
    pitch, margin = 3.9, 3.8
    ax = canvas(ax, margin + pitch * len(children) + 0.5, 4.6)
    for y, words in [(0.35, "children"), (2.3, "accumulator"), (4.25, "new children")]:
        write(ax, margin - 0.9, y, words, 0.34, ha="right")
    box(ax, margin, 2.3, (0.9, 0.7), str(acc), tint(GREEN))
    for index, child in enumerate(children):
        new_child, acc = fn(child, acc)
        x = margin + pitch * (index + 0.5)
        for y, value in [(0.35, child), (4.25, new_child)]:
            fill = tint(ORANGE if is_tree_node(type(value)) else BLUE)
            box(ax, x, y, (text_width(str(value), 0.36) + 0.6, 0.7), str(value), fill)
        box(ax, x, 2.3, (1.2, 1.0), "fn", _PALE, outline=True)
        box(ax, x + pitch / 2, 2.3, (0.9, 0.7), str(acc), tint(GREEN))
        arrow(ax, (x, 0.75), (x, 1.75))
        arrow(ax, (x, 2.85), (x, 3.85))
        arrow(ax, (x - pitch / 2 + 0.5, 2.3), (x - 0.65, 2.3), GREEN)
        arrow(ax, (x + 0.65, 2.3), (x + pitch / 2 - 0.5, 2.3), GREEN)
    return ax


def plot_ravelling(tree: Any, ax: Axes | None = None) -> Axes:
    """Each leaf of a tree in its own colour, and the stretch of one vector that it becomes."""
    drawn, entries = _layout(tree), jax.tree.leaves_with_path(tree)
    fills = [tint(PALETTE[index % len(PALETTE)], 0.55) for index in range(len(entries))]
    by_path = {keystr(path): fill for (path, _), fill in zip(entries, fills, strict=True)}
    ends = np.cumsum([0] + [leaf.size for _, leaf in entries])
    width, top = 19.0, drawn.height + 1.5
    side = width / ends[-1]
    ax = canvas(ax, width, top + 1.2)
    feet = drawn.draw(ax, width / 2, 0, lambda node: by_path.get(node.path, _PALE))
    for foot, fill, start, end in zip(feet, fills, ends, ends[1:], strict=False):
        for position in range(start, end):
            ax.add_patch(Rectangle((side * position, top), side, 0.6, fc=fill, ec="white"))
        arrow(ax, foot, (side * (start + end) / 2, top - 0.05), GREY, lw=1)
        span = f"{start}–{end - 1}" if end - start > 1 else str(start)
        write(ax, side * (start + end) / 2, top + 0.9, span, 0.26, color=MUTED)
    return ax


def plot_stacking(
    trees: Sequence[Mapping[str, Any]], stacked: Mapping[str, Any], ax: Axes | None = None
) -> Axes:
    """A list of dicts, each in its own colour, and the one dict of their stacked leaves."""
    rows: list[list[Panel | str]] = []
    for index, tree in enumerate(trees):
        style: dict[str, Any] = {"colours": PALETTE[index], "caption": ""}
        panels = [Panel(tree[key], "" if index else f"['{key}']", **style) for key in stacked]
        rows.append([f"tree {index}", *panels])
    rows.append(["stacked", *(Panel(leaf, colour_axis=0) for leaf in stacked.values())])
    return plot_arrays(*rows, ax=ax)


def plot_prefix(axes: Any, tree: Any, ax: Axes | None = None) -> Axes:
    """A tree of axes, and the tree that it describes, with each entry's colour on all that it covers."""
    entries = jax.tree.leaves_with_path(axes, is_leaf=lambda node: node is None)
    fills = {keystr(path): _PALE if axis is None else tint(GREEN) for path, axis in entries}
    prefix, full = _layout(axes), _layout(tree)

    def fill(node: Layout) -> str | None:
        return next((colour for path, colour in fills.items() if node.path.startswith(path)), None)

    ax = canvas(ax, prefix.width + 1.5 + full.width, full.height + 0.7)
    for drawn, x, title in [(prefix, 0.0, "axes"), (full, prefix.width + 1.5, "argument")]:
        write(ax, x + drawn.width / 2, 0.2, title, 0.38, weight="bold")
        drawn.draw(ax, x + drawn.width / 2, 0.7, fill)
    return ax
