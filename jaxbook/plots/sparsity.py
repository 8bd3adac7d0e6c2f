"""Draw where a matrix stores its entries."""

from typing import Any

import numpy as np
import scipy.sparse
from jax.experimental import sparse
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from .canvas import chart
from .style import BLUE, ORANGE

_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def plot_sparsity(matrix: Any, title: str = "", *, ax: Axes | None = None) -> Axes:
    """Draw a square for each stored entry of a BCOO, BCSR or SciPy matrix, or non-zero of a dense one.

    A stored zero is a hollow square. Padding lies outside the matrix and is not drawn.
    """
    rows, columns, values, (height, width) = _entries(matrix)
    ax = chart(ax, 3.8, 3.6)
    inside = (rows < height) & (columns < width)
    half = max(0.42, max(height, width) / 500)  # In a large matrix, a true-to-size entry would vanish.
    squares = np.stack([columns, rows], axis=1)[:, None, :] + half * _CORNERS
    ax.add_collection(PolyCollection(squares[inside & (values != 0)], facecolor=BLUE, linewidth=0))
    ax.add_collection(PolyCollection(squares[inside & (values == 0)], facecolor="none", edgecolor=ORANGE))
    ax.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect="equal", xlabel="column", ylabel="row")
    ax.set_title(title, parse_math=False)
    ax.spines[:].set_visible(True)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    return ax


def _entries(matrix: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, tuple[int, int]]:
    shape = np.shape(matrix)
    if len(shape) != 2:
        raise ValueError(f"Expected a matrix, got shape {shape}. Draw a batch one matrix at a time.")
    if isinstance(matrix, sparse.BCSR):
        matrix = matrix.to_bcoo()
    if isinstance(matrix, sparse.BCOO):
        flat = matrix.update_layout(n_batch=0, n_dense=0)
        rows, columns = np.asarray(flat.indices).T
        return rows, columns, np.asarray(flat.data), shape
    coo = scipy.sparse.coo_array(matrix if scipy.sparse.issparse(matrix) else np.asarray(matrix))
    return coo.row, coo.col, coo.data, shape
