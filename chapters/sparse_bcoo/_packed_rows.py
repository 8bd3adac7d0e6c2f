"""A sparse matrix laid out for repeated products with a vector."""

from dataclasses import dataclass, field
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike

from .._shared.precision import out_of_range, require_no_overflow, to_jax
from .._shared.sums import MOST_TERMS, Summation, summation

_WIDTHS = (1, 2, 4, 8, 16)
_SCATTER_COST = 3  # On a CPU, adding one number into the result costs about as much as reading three slots.
# `pack` makes every index valid, so the compiled code need not test them.
_UNCHECKED: dict[str, Any] = {"mode": "promise_in_bounds", "wrap_negative_indices": False}


@jax.tree_util.register_dataclass
@dataclass(frozen=True, eq=False)
class PackedRows:
    """A sparse matrix whose rows are cut into strips of one width. `pack_rows` makes one."""

    data: jax.Array
    """Shape (strips, width). The spare slots in a row's last strip hold 0."""
    columns: jax.Array
    """Shape (strips, width). A spare slot points one past the last column."""
    rows: jax.Array
    """Shape (strips,), in order: the row that each strip belongs to."""
    long_sums: Summation | None
    """Takes the place of `rows` if some row has so many strips that a running total would drift."""
    shape: tuple[int, int] = field(metadata={"static": True})

    __array_ufunc__ = None  # So that `array @ packed` is a plain TypeError.

    def __matmul__(self, other: ArrayLike) -> jax.Array:
        x = to_jax(
            "the vector",
            other,
            floats=jnp.issubdtype(self.data.dtype, jnp.inexact) and not isinstance(other, jax.Array),
            differences=True,
        )
        if x.ndim not in (1, 2) or len(x) != self.shape[1]:
            raise ValueError(
                f"A matrix of shape {self.shape} multiplies a vector ({self.shape[1]},) "
                f"or a dense matrix ({self.shape[1]}, k), got shape {x.shape}."
            )
        times = _times_vector if x.ndim == 1 else jax.vmap(_times_vector, (None, 1), 1)
        return require_no_overflow(times(self, x), lambda: times(self, x.astype(float)))


def pack(matrix: scipy.sparse.csr_array) -> PackedRows:
    """The strips of a CSR matrix, at the width that makes the least work."""
    dtype = jax.dtypes.canonicalize_dtype(int if matrix.dtype == bool else matrix.dtype)
    if dtype != matrix.dtype and (problem := out_of_range(matrix.data, dtype)):
        raise ValueError(
            f"Some entries do not fit in {dtype}, which JAX would use: {problem}. Rescale them, as floats."
        )
    lengths = np.diff(matrix.indptr).astype(np.int64)
    width = min(_WIDTHS, key=lambda width: (width + _SCATTER_COST) * np.ceil(lengths / width).sum())
    strips = -(-lengths // width)
    first_slots = width * (np.cumsum(strips) - strips)
    slots = np.arange(matrix.nnz) + np.repeat(first_slots - matrix.indptr[:-1], lengths)
    data = np.zeros((strips.sum(), width), dtype)
    columns = np.full(data.shape, matrix.shape[1], np.int32)
    data.reshape(-1)[slots], columns.reshape(-1)[slots] = matrix.data, matrix.indices
    rows = np.repeat(np.arange(matrix.shape[0], dtype=np.int32), strips)
    long_sums = (
        summation(jnp.asarray(rows), matrix.shape[0]) if strips.max(initial=0) > 4 * MOST_TERMS else None
    )
    return PackedRows(jnp.asarray(data), jnp.asarray(columns), jnp.asarray(rows), long_sums, matrix.shape)


@jax.jit
def _times_vector(matrix: PackedRows, x: jax.Array) -> jax.Array:
    # Spare slots read a 0 of their own, since 0 × x[j] would be NaN if x[j] were infinite.
    padded = jnp.pad(x, (0, 1))
    # Written out slot by slot, the gathers and the sum fuse into one loop. With `.sum(axis=1)` they do not.
    first, *rest = (
        values * padded.at[columns].get(**_UNCHECKED)
        for values, columns in zip(matrix.data.T, matrix.columns.T, strict=True)
    )
    totals = sum(rest, first)
    if matrix.long_sums:
        return matrix.long_sums(totals)
    result = jnp.zeros(matrix.shape[0], totals.dtype)
    return result.at[matrix.rows].add(totals, indices_are_sorted=True, **_UNCHECKED)
