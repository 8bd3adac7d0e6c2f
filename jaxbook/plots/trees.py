"""Draw a pytree as JAX sees it."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import jax
import numpy as np
from jax.tree_util import is_tree_node, keystr
from matplotlib.axes import Axes

from .canvas import box, canvas, text_width, write
from .style import BLUE, GREY, ORANGE, tint

_LETTER, _LEVEL = 0.32, 1.6


def plot_tree(tree: Any, title: str = "", *, ax: Axes | None = None) -> Axes:
    """Draw the containers (orange) and leaves (blue) of a pytree, with the key of each child."""
    root = Layout.of(tree, _leaf_label)
    top = 0.7 * bool(title)
    width = max(root.width, text_width(title, 0.36))
    ax = canvas(ax, width, top + root.height)
    write(ax, width / 2, 0.25, title, 0.36)
    root.draw(ax, width / 2, top)
    return ax


@dataclass
class Layout:
    """A pytree laid out for drawing."""

    text: str
    key: str
    path: str
    is_leaf: bool
    children: list["Layout"]

    @classmethod
    def of(cls, node: Any, label: Callable[[Any], str], key: str = "", path: str = "") -> "Layout":
        if not is_tree_node(type(node)):
            return cls(label(node), key, path, True, [])
        entries, _ = jax.tree.flatten_with_path(node, is_leaf=lambda other: other is not node)
        text = "None" if node is None else type(node).__name__
        if is_dataclass(node):
            static = [f.name for f in fields(node) if f.metadata.get("static")]
            text += "".join(f", {name}={_short(repr(getattr(node, name)))}" for name in static)
        children = [cls.of(child, label, keystr(keys), path + keystr(keys)) for keys, child in entries]
        return cls(text, key, path, False, children)

    @property
    def width(self) -> float:
        own = max(text_width(self.text, _LETTER) + 0.4, text_width(self.key, 0.28), 0.7) + 0.2
        return max(own, sum(child.width for child in self.children))

    @property
    def height(self) -> float:
        return max((_LEVEL + child.height for child in self.children), default=0.7)

    def draw(
        self, ax: Axes, x: float, top: float, fill: Callable[["Layout"], str | None] = lambda _: None
    ) -> list[tuple[float, float]]:
        """Draw it centred on x, and return the point under each leaf."""
        colour = fill(self) or tint(BLUE if self.is_leaf else ORANGE)
        size = (max(text_width(self.text, _LETTER) + 0.4, 0.7), 0.7)
        box(ax, x, top + 0.35, size, self.text, colour, letters=_LETTER)
        feet = [(x, top + 0.7)] * self.is_leaf
        left = x - sum(child.width for child in self.children) / 2
        for child in self.children:
            middle = left + child.width / 2
            ax.plot([x, middle], [top + 0.7, top + _LEVEL - 0.48], color=GREY, lw=1)
            write(ax, middle, top + _LEVEL - 0.24, child.key, 0.28)
            feet += child.draw(ax, middle, top + _LEVEL, fill)
            left += child.width
        return feet


def _leaf_label(leaf: Any) -> str:
    if isinstance(leaf, jax.Array | np.ndarray):
        return f"{leaf.dtype}[{','.join(map(str, leaf.shape))}]"
    if isinstance(leaf, int | float | complex | str | np.generic):
        return _short(repr(leaf) if isinstance(leaf, str) else str(leaf))
    return f"{type(leaf).__name__} object"


def _short(text: str) -> str:
    return text if len(text) <= 20 else text[:19] + "…"
