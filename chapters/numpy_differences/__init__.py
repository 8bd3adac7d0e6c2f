"""Add amounts to a grid at positions that may repeat or miss it, and spread them to their neighbours."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import ArrayLike

from .._shared.precision import exactly, is_wide, on_host, out_of_range, require_no_overflow, to_jax
from .._shared.sums import summation

__all__ = ["deposit", "diffuse"]


def deposit(grid: ArrayLike, rows: ArrayLike, columns: ArrayLike, amounts: ArrayLike) -> jax.Array:
    """`grid` (h, w) with each of `amounts` added at its row and column. The three broadcast together.

    Amounts at one position add up. A position outside the grid is ignored, and so is a negative one,
    which does not count from the end. The result has the dtype of `grid + amounts`.

    >>> deposit([[0, 0], [0, 0]], [0, 0, 1, -1, 2], [1, 1, 0, 0, 0], 0.5).tolist()
    [[0.0, 1.0], [0.5, 0.0]]
    """
    floats = any(jnp.issubdtype(on_host(each).dtype, jnp.inexact) for each in (grid, amounts))
    grid, amounts = (
        to_jax(name, each, floats=floats and _is_past_int32(on_host(each)))
        for name, each in (("grid", grid), ("amounts", amounts))
    )
    rows, columns = _as_positions(rows), _as_positions(columns)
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
    return require_no_overflow(
        _deposit(grid.astype(dtype), rows, columns, amounts.astype(dtype)),
        lambda: _deposit(grid.astype(float), rows, columns, amounts.astype(float)),
    )


def _is_past_int32(array: Any) -> bool:
    return is_wide(array) and array.dtype.kind in "iu" and bool(out_of_range(array, np.int32))


def _as_positions(positions: ArrayLike) -> jax.Array:
    array = on_host(positions)
    if is_wide(array) and array.dtype.kind in "iu":  # Wrapping round could bring a miss onto the grid.
        array = np.where((array >= 0) & (array < 2**31), array.astype(np.int32), -1)
    return jnp.asarray(array)


@jax.jit
def _deposit(grid: jax.Array, rows: jax.Array, columns: jax.Array, amounts: jax.Array) -> jax.Array:
    rows, columns, (height, width) = rows.astype(int).ravel(), columns.astype(int).ravel(), grid.shape
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    add = summation(jnp.where(inside, rows * width + columns, -1), grid.size)
    working = (
        jnp.promote_types(grid.dtype, jnp.float32) if jnp.issubdtype(grid.dtype, jnp.floating) else grid.dtype
    )
    return (grid + add(amounts.astype(working).ravel()).reshape(grid.shape)).astype(grid.dtype)


def diffuse(grid: ArrayLike, rate: ArrayLike) -> jax.Array:
    """`grid`, of any shape, after one step of diffusion along each axis in turn. The total is kept.

    Between two neighbours flows `rate` times their difference, and nothing crosses the edges. A rate
    from 0 to 0.5 smooths the grid. Outside that range, repeated steps can grow without limit.

    >>> diffuse([0, 0, 8, 0], 0.25).tolist()
    [0.0, 2.0, 4.0, 2.0]
    """
    shapes = on_host(grid).shape, on_host(rate).shape
    if not shapes[0] or shapes[1]:
        raise ValueError(
            f"Expected a grid with at least one axis and a single rate, got shapes {shapes[0]} and "
            f"{shapes[1]}. For several rates, use jax.vmap."
        )
    return exactly(_diffuse, grid=grid, rate=rate)


def _diffuse(grid: jax.Array, rate: jax.Array) -> jax.Array:
    grid = grid.astype(jnp.result_type(grid, rate, float))  # Unsigned differences would wrap round.
    for axis in range(grid.ndim):
        lines = jnp.moveaxis(grid, axis, 0)
        flow = rate * (lines[:-1] - lines[1:])
        grid = jnp.moveaxis(lines.at[:-1].subtract(flow).at[1:].add(flow), 0, axis)
    return grid
