"""Conversions and checks that the helpers of several chapters share."""

import operator
from typing import Any

import jax
import numpy as np


def as_count(name: str, value: Any, least: int = 0) -> int:
    """`value` as a Python integer of at least `least`, or an error that names it."""
    if isinstance(value, jax.core.Tracer):
        raise TypeError(f"{name} must be static under jit, but it is traced.")
    try:
        count = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be one integer, got {value!r}.") from None
    if count < least:
        raise ValueError(f"{name} must be at least {least}, got {count}.")
    return count


def count_rows(data: Any) -> int:
    """The number of rows that every leaf of `data` has, which must be at least one."""
    shapes = [np.shape(leaf) for leaf in jax.tree.leaves(data)]
    if len({shape[:1] for shape in shapes}) != 1 or shapes[0][:1] in ((), (0,)):
        raise ValueError(
            "Expected data whose arrays all have the same number of rows, at least one, got shapes "
            f"{shapes[:8]}{' and more' * (len(shapes) > 8)}. A list is a pytree: pass arrays, not lists."
        )
    return shapes[0][0]


def is_traced(tree: Any) -> bool:
    """Whether any leaf is a tracer, and so has no values to read."""
    return any(isinstance(leaf, jax.core.Tracer) for leaf in jax.tree.leaves(tree))


def require_one_key(key: Any) -> None:
    """Raise unless `key` is one random key, typed or in the older form."""
    dtype = getattr(key, "dtype", None)
    typed = dtype is not None and jax.dtypes.issubdtype(dtype, jax.dtypes.prng_key)
    if not typed and not (dtype == np.uint32 and key.ndim > 0):
        seed = key if isinstance(key, int | np.integer) else "seed"
        raise TypeError(f"Expected a key, got {key!r}. Make one with jax.random.key({seed}).")
    shape = key.shape if typed else key.shape[:-1]
    if shape:
        raise ValueError(
            f"Expected one key, got an array of keys of shape {shape}. Use jax.vmap for several."
        )
