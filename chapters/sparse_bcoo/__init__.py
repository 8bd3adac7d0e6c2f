"""What `jax.experimental.sparse` leaves out: checks, padding, sizes, SciPy and a faster product."""

import operator
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import scipy.sparse
from jax.experimental.sparse import BCOO, BCSR
from numpy.typing import ArrayLike

from .._shared.arguments import is_traced
from .._shared.precision import out_of_range, to_jax
from ._packed_rows import PackedRows, pack

__all__ = ["from_triples", "pack_rows", "padding_mask", "stored_bytes", "to_scipy"]


def from_triples(rows: ArrayLike, columns: ArrayLike, values: ArrayLike, shape: Sequence[int]) -> BCOO:
    """The BCOO that holds `values[k]` at `[rows[k], columns[k]]`. Repeated positions add up.

    `rows` and `columns` have shape (nse,), and `values` has that shape or is one number for all.
    An index outside `shape` is a ValueError, whereas `BCOO` would ignore it or count it from the end.
    To be checked, the indices must not be traced. The values may be.

    >>> from_triples([0, 1, 0], [2, 0, 2], [1.0, 5.0, 3.0], (2, 3)).todense().tolist()
    [[0.0, 0.0, 4.0], [5.0, 0.0, 0.0]]
    >>> from_triples([1, 2], [1, 3], 1.0, (2, 3))
    Traceback (most recent call last):
    ValueError: rows[1] is 2, but the matrix has 2 rows, numbered from 0.
    """
    sizes = tuple(map(operator.index, shape))
    if len(sizes) != 2 or not all(0 <= size < 2**31 for size in sizes):
        raise ValueError(f"Expected a shape (m, n) with both sizes from 0 to 2**31 - 1, got {sizes}.")
    i, j = _checked_indices("rows", rows, sizes[0]), _checked_indices("columns", columns, sizes[1])
    data = to_jax("values", values)
    if i.shape != j.shape or data.shape not in (i.shape, ()):
        raise ValueError(
            "Expected one row, one column and one value for each entry, "
            f"got shapes {i.shape}, {j.shape} and {data.shape}."
        )
    return BCOO((jnp.broadcast_to(data, i.shape), jnp.asarray(np.stack([i, j], axis=1))), shape=sizes)


def padding_mask(matrix: BCOO) -> jax.Array:
    """True for each stored entry that lies outside the matrix: shape `matrix.indices.shape[:-1]`.

    A negative index counts from the end, as it does in `todense`.

    >>> padding_mask(BCOO.fromdense(jnp.eye(2), nse=3)).tolist()
    [False, False, True]
    """
    if not isinstance(matrix, BCOO):
        raise TypeError(f"Expected a BCOO, got {type(matrix).__name__}. A BCSR has `.to_bcoo()`.")
    sizes = jnp.array(matrix.shape[matrix.n_batch : matrix.n_batch + matrix.n_sparse], int)
    return ((matrix.indices >= sizes) | (matrix.indices < -sizes)).any(axis=-1)


def to_scipy(matrix: BCOO | BCSR) -> scipy.sparse.csr_array:
    """A SciPy copy of a two-dimensional matrix, with duplicates summed and with no padding or zeros.

    Its `nnz` is therefore the true number of non-zeros. Since that depends on the values, this cannot
    run under `jit`, `vmap` or `grad`. Floats that are too short for SciPy become float32.

    >>> copy = to_scipy(BCOO.fromdense(jnp.eye(2), nse=3))
    >>> copy.nnz, copy.toarray().tolist()
    (2, [[1.0, 0.0], [0.0, 1.0]])
    """
    if not isinstance(matrix, BCOO | BCSR):
        raise TypeError(f"Expected a BCOO or a BCSR, got {type(matrix).__name__}.")
    if matrix.ndim != 2:
        raise ValueError(f"Expected a matrix, got shape {matrix.shape}. Convert a batch one at a time.")
    if is_traced(matrix):
        raise TypeError("SciPy needs the values, but this matrix is traced. Convert it outside jit or grad.")
    coo = matrix.to_bcoo() if isinstance(matrix, BCSR) else matrix
    if coo.n_sparse < 2:
        # A batch may share one set of indices or values, which update_layout does not allow for.
        slots = (*coo.shape[: coo.n_batch], coo.nse)
        values = jnp.broadcast_to(coo.data, (*slots, *coo.data.shape[len(slots) :]))
        positions = jnp.broadcast_to(coo.indices, (*slots, coo.n_sparse))
        coo = BCOO((values, positions), shape=coo.shape).update_layout(n_batch=0, n_dense=0)
    real = ~np.asarray(padding_mask(coo))
    data = np.asarray(coo.data)[real]
    if jnp.issubdtype(data.dtype, jnp.floating) and data.itemsize < 4:
        data = data.astype(np.float32)
    indices = [np.asarray(coo.indices)[:, axis][real].astype(np.int64) for axis in (0, 1)]
    rows, columns = (np.where(i < 0, i + size, i) for i, size in zip(indices, coo.shape, strict=True))
    # This sums duplicates, which in the matrix's own dtype could drift or overflow.
    wide = data.astype(
        {"f": np.float64, "c": np.complex128, "i": np.int64, "u": np.uint64}.get(data.dtype.kind, data.dtype)
    )
    copy = scipy.sparse.coo_array((wide, (rows, columns)), shape=coo.shape).tocsr()
    if not out_of_range(copy.data, data.dtype):
        copy = copy.astype(data.dtype)
    copy.eliminate_zeros()
    return copy


def pack_rows(matrix: Any) -> PackedRows:
    """A copy of a BCOO, BCSR or SciPy matrix (m, n) that is faster to multiply by (n,) or (n, k), with `@`.

    Most of a BCOO's product goes on adding each entry into the result. This copy cuts every row into
    strips of a few entries, and adds one number a strip. A long row only has more strips.

    Packing reads the positions, so do it once, outside `jit`. It takes as long as several products.
    The result is a pytree with a `.shape`, whose product works under `jit`, and under `vmap` and `grad`
    over the vector. It has no other operation: for the transpose, pack `matrix.T`.

    >>> packed = pack_rows(BCOO.fromdense(jnp.array([[0.0, 1.0, 2.0], [3.0, 0.0, 0.0]])))
    >>> (packed @ jnp.array([1.0, 10.0, 100.0])).tolist()
    [210.0, 3.0]
    """
    if isinstance(matrix, BCOO | BCSR):
        if is_traced(matrix):
            raise TypeError(
                "Packing needs the values, but this matrix is traced. Pack it outside jit or grad."
            )
        return pack(to_scipy(matrix))
    if not scipy.sparse.issparse(matrix):
        raise TypeError(f"Expected a BCOO, a BCSR or a SciPy sparse matrix, got {type(matrix).__name__}.")
    if matrix.ndim != 2 or max(matrix.shape) >= 2**31 - 1:
        raise ValueError(f"Expected a matrix with both sizes below 2**31 - 1, got shape {matrix.shape}.")
    return pack(scipy.sparse.csr_array(matrix))


def stored_bytes(matrix: Any) -> int:
    """The bytes in the arrays that hold a BCOO, a BCSR or a dense array, padding included.

    It reads only shapes and dtypes, so it also measures a tracer or the result of `jax.eval_shape`.

    >>> dense = jnp.eye(100, dtype="float32")
    >>> stored_bytes(dense), stored_bytes(BCOO.fromdense(dense)), stored_bytes(BCSR.fromdense(dense))
    (40000, 1200, 1204)
    """
    if not isinstance(matrix, BCOO | BCSR | jax.Array | np.ndarray | jax.ShapeDtypeStruct):
        raise TypeError(
            f"Expected a BCOO, a BCSR or a dense array, got {type(matrix).__name__}. "
            "`BCOO.from_scipy_sparse` converts a SciPy matrix."
        )
    return sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(matrix))


def _checked_indices(name: str, indices: ArrayLike, size: int) -> np.ndarray:
    try:
        array = np.asarray(indices)
    except jax.errors.TracerArrayConversionError:
        raise TypeError(
            f"`{name}` is traced, so its bounds cannot be checked. Build the matrix outside jit or vmap "
            "and pass it in, or call BCOO((data, indices), shape=shape), which checks no bounds."
        ) from None
    if array.ndim != 1:
        raise ValueError(f"Expected `{name}` to have shape (nse,), got {array.shape}.")
    if array.size and array.dtype.kind not in "iu":  # NumPy makes an empty list float.
        raise TypeError(f"Expected `{name}` to be integers, got {array.dtype}.")
    outside = np.flatnonzero((array < 0) | (array >= size))
    if outside.size:
        first = outside[0]
        raise ValueError(
            f"{name}[{first}] is {array[first]}, but the matrix has {size} {name}, numbered from 0."
        )
    return array.astype(np.int32)
