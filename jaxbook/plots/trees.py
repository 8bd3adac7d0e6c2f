"""Draw a pytree as JAX sees it."""

from dataclasses import dataclass
from typing import Any

import jax
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from .canvas import canvas, text_width, write
from .style import BLUE, GREY, ORANGE, tint

_LETTER, _LEVEL, _GAP = 0.32, 1.9, 0.3


@dataclass
class _Node:
    label: str
    edge: str
    is_leaf: bool
    children: list["_Node"]

    @property
    def box(self) -> float:
        return text_width(self.label, _LETTER) + 0.4

    @property
    def width(self) -> float:
        own = max(self.box, text_width(self.edge, _LETTER)) + _GAP
        return max(own, sum(child.width for child in self.children))

    @property
    def depth(self) -> int:
        return max((1 + child.depth for child in self.children), default=0)


def plot_tree(tree: Any, title: str = "", *, ax: Axes | None = None) -> Axes:
    """Draw the containers (orange) and leaves (blue) of a pytree, with the key of each child."""
    root = _describe(tree, "")
    top = 0.7 * bool(title)
    width = max(root.width, text_width(title, 0.36))
    ax = canvas(ax, width, top + root.depth * _LEVEL + 0.8)
    write(ax, width / 2, 0.25, title, 0.36)
    _draw(ax, root, width / 2, top + 0.4)
    return ax


def _describe(tree: Any, edge: str) -> _Node:
    if not jax.tree_util.is_tree_node(type(tree)):
        return _Node(_leaf_label(tree), edge, True, [])
    calls = iter([False])  # The first call is for the root. Stopping at all later ones opens one level.
    children, _ = jax.tree.flatten_with_path(tree, is_leaf=lambda _: next(calls, True))
    nodes = [_describe(child, jax.tree_util.keystr(path)) for path, child in children]
    return _Node("None" if tree is None else type(tree).__name__, edge, False, nodes)


def _leaf_label(leaf: Any) -> str:
    if isinstance(leaf, jax.Array | np.ndarray):
        return f"{leaf.dtype}[{','.join(map(str, leaf.shape))}]"
    if isinstance(leaf, int | float | complex | str | np.generic):
        text = repr(leaf) if isinstance(leaf, str) else str(leaf)
        return text if len(text) <= 20 else text[:19] + "…"
    return f"{type(leaf).__name__} object"


def _draw(ax: Axes, node: _Node, x: float, y: float) -> None:
    fill = tint(BLUE if node.is_leaf else ORANGE)
    corner = (x - node.box / 2, y - 0.35)
    ax.add_patch(FancyBboxPatch(corner, node.box, 0.7, "round,pad=0,rounding_size=0.15", fc=fill, lw=0))
    write(ax, x, y + 0.02, node.label, _LETTER)
    left = x - sum(child.width for child in node.children) / 2
    for child in node.children:
        middle = left + child.width / 2
        ax.plot([x, middle], [y + 0.35, y + _LEVEL - 0.85], color=GREY, lw=1)
        write(ax, middle, y + _LEVEL - 0.6, child.edge, 0.28)
        _draw(ax, child, middle, y + _LEVEL)
        left += child.width
