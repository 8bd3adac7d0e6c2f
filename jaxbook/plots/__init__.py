"""Pictures of arrays, axes, sparsity patterns and pytrees, in one colour-blind-safe style.

Each `plot_` function takes an optional matplotlib `ax` and returns the one that it drew on.
"""

from .arrays import Panel, plot_array, plot_arrays
from .sparsity import plot_sparsity
from .style import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, PURPLE, RED, SKY, YELLOW, tint, use_style
from .trees import plot_tree

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "INK",
    "ORANGE",
    "PALETTE",
    "PURPLE",
    "RED",
    "SKY",
    "YELLOW",
    "Panel",
    "plot_array",
    "plot_arrays",
    "plot_sparsity",
    "plot_tree",
    "tint",
    "use_style",
]
