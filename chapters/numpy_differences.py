"""Add amounts to a grid at positions that may repeat or miss it, and spread them to their neighbours."""

import jax
import jax.numpy as jnp
from numpy.typing import ArrayLike

__all__ = ["deposit", "diffuse"]


def deposit(grid: ArrayLike, rows: ArrayLike, columns: ArrayLike, amounts: ArrayLike) -> jax.Array:
    """`grid` (h, w) with each of `amounts` added at its row and column. The three broadcast together.

    Amounts at one position add up. A position outside the grid is ignored, and so is a negative one,
    which does not count from the end. The result has the dtype of `grid + amounts`.

    >>> deposit([[0, 0], [0, 0]], [0, 0, 1, -1, 2], [1, 1, 0, 0, 0], 0.5).tolist()
    [[0.0, 1.0], [0.5, 0.0]]
    """
    grid, rows, columns, amounts = (jnp.asarray(array) for array in (grid, rows, columns, amounts))
    if grid.ndim != 2:
        raise ValueError(f"Expected a grid of shape (h, w), got {grid.shape}. For a batch, use jax.vmap.")
    for name, positions in (("rows", rows), ("columns", columns)):
        if positions.size and not jnp.issubdtype(positions.dtype, jnp.integer):  # [] has a float dtype.
            raise TypeError(
                f"Expected integer {name}, got {positions.dtype}. "
                "To find the cell that holds a coordinate x, use jnp.floor(x).astype(int)."
            )
    try:
        rows, columns, amounts = jnp.broadcast_arrays(rows, columns, amounts)
    except (TypeError, ValueError):
        raise ValueError(
            "Expected rows, columns and amounts that broadcast together, "
            f"got shapes {rows.shape}, {columns.shape} and {amounts.shape}."
        ) from None
    dtype = jnp.result_type(grid, amounts)
    cells = grid.astype(dtype).at[rows.astype(int), columns.astype(int)]
    return cells.add(amounts.astype(dtype), mode="drop", wrap_negative_indices=False)


def diffuse(grid: ArrayLike, rate: ArrayLike) -> jax.Array:
    """`grid`, of any shape, after one step of diffusion along each axis in turn. The total is kept.

    Between two neighbours flows `rate` times their difference, and nothing crosses the edges. A rate
    from 0 to 0.5 smooths the grid. Outside that range, repeated steps can grow without limit.

    >>> diffuse([0, 0, 8, 0], 0.25).tolist()
    [0.0, 2.0, 4.0, 2.0]
    """
    grid, rate = jnp.asarray(grid), jnp.asarray(rate)
    if grid.ndim == 0 or rate.ndim != 0:
        raise ValueError(
            f"Expected a grid with at least one axis and a single rate, got shapes {grid.shape} and "
            f"{rate.shape}. For several rates, use jax.vmap."
        )
    grid = grid.astype(jnp.result_type(grid, rate, float))  # Unsigned differences would wrap round.
    for axis in range(grid.ndim):
        lines = jnp.moveaxis(grid, axis, 0)
        flow = rate * (lines[:-1] - lines[1:])
        grid = jnp.moveaxis(lines.at[:-1].subtract(flow).at[1:].add(flow), 0, axis)
    return grid
