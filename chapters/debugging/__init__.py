"""Find where a result went wrong: its NaNs, the step at which two runs part, and what JAX logged."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from .._shared.arguments import is_traced

__all__ = ["BadLeaf", "Parting", "capture_log", "first_difference", "non_finite"]


class BadLeaf(NamedTuple):
    """A leaf that holds NaN or infinity: how many of each, and the index of the first of either.

    >>> [leaf] = non_finite(jnp.array([[1.0, 2.0], [jnp.nan, 3.0]]))
    >>> leaf.nans, leaf.first
    (1, (1, 0))
    """

    path: str
    nans: int
    infinities: int
    first: tuple[int, ...]


class Parting(NamedTuple):
    """Where two runs first differ. `position` is the index within that step of the leaf at `path`.

    >>> parting = first_difference(jnp.array([[1, 2], [3, 5]]), jnp.array([[1, 2], [3, 4]]))
    >>> parting.step, parting.position
    (1, (1,))
    """

    step: int
    path: str
    position: tuple[int, ...]
    actual: complex
    expected: complex


def non_finite(tree: Any) -> list[BadLeaf]:
    """The leaves of a pytree that hold NaN or infinity, with their paths. Call it outside `jit`.

    Leaves that are not floating-point numbers, such as integers, keys and strings, are passed over.

    >>> non_finite({"bias": jnp.zeros(2), "layers": [jnp.array([1.0, jnp.inf, jnp.nan])]})
    [BadLeaf(path="['layers'][0]", nans=1, infinities=1, first=(1,))]
    """
    _require_values("non_finite", tree)
    found = []
    for path, leaf in jax.tree.leaves_with_path(tree):
        dtype = getattr(leaf, "dtype", None)
        if isinstance(leaf, float | complex) or (dtype is not None and jnp.issubdtype(dtype, jnp.inexact)):
            values = np.asarray(leaf)
            bad = ~np.isfinite(values)
            if bad.any():
                nans = int(np.isnan(values).sum())
                found.append(BadLeaf(jax.tree_util.keystr(path), nans, int(bad.sum()) - nans, _first(bad)))
    return found


def first_difference(
    actual: Any, expected: Any, *, rtol: float = 1e-4, atol: float | None = None
) -> Parting | None:
    """The earliest step at which two runs differ, or None if they agree. Call it outside `jit`.

    A run is an array whose axis 0 counts the steps, or a pytree of such arrays, as `scan` returns. The two
    must have the same structure and shapes: nothing is broadcast. Floats agree if they are within
    `atol + rtol * abs(expected)` or are both NaN. Integers and booleans must be equal. By default `atol`
    is 1e-5, or for a leaf whose values are all below 1, that share of the largest.

    >>> first_difference({"x": jnp.array([1.0, 2.0, 4.0])}, {"x": np.array([1.0, 2.0, 3.0])})
    Parting(step=2, path="['x']", position=(), actual=4.0, expected=3.0)
    """
    _require_values("first_difference", (actual, expected))
    if not (rtol >= 0 and (atol is None or atol >= 0)):
        raise ValueError(f"rtol and atol must be at least 0, got {rtol} and {atol}.")
    structures: tuple[Any, Any] = jax.tree.structure(actual), jax.tree.structure(expected)
    if structures[0] != structures[1]:
        raise ValueError(
            f"The runs must have one structure, got {structures[0]} and {structures[1]}. "
            "If one is a list of steps, stack it into an array."
        )
    if not structures[0].num_leaves:
        raise ValueError("The runs hold no arrays, so there is nothing to compare.")
    partings = []
    for (keys, left), right in zip(jax.tree.leaves_with_path(actual), jax.tree.leaves(expected), strict=True):
        path = jax.tree_util.keystr(keys)
        left, right = _as_steps(left, path), _as_steps(right, path)
        if left.shape != right.shape:
            raise ValueError(
                f"actual{path} has shape {left.shape}, but expected{path} has shape {right.shape}."
            )
        exact = left.dtype.kind in "biu" and right.dtype.kind in "biu"
        largest = np.abs(right).max(where=np.isfinite(right), initial=0)
        slack = 1e-5 * min(1, largest or 1) if atol is None else atol
        differs = left != right if exact else ~np.isclose(left, right, rtol, slack, equal_nan=True)
        if differs.any():
            index = _first(differs)
            partings.append(Parting(index[0], path, index[1:], left[index].item(), right[index].item()))
    return min(partings, key=lambda parting: parting.step, default=None)


@contextmanager
def capture_log() -> Iterator[list[str]]:
    """A list that receives each message that JAX logs while the block runs, which is then not printed.

    >>> def triple(x):
    ...     return 3 * x
    >>> with jax.log_compiles(), capture_log() as messages:
    ...     result = jax.jit(triple)(1.0)
    >>> sum(message.startswith("Compiling jit(triple)") for message in messages)
    1
    """
    messages: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            messages.append(record.getMessage())

    logger = logging.getLogger("jax")
    before = logger.handlers, logger.propagate
    logger.handlers, logger.propagate = [Collector()], False
    try:
        yield messages
    finally:
        logger.handlers, logger.propagate = before


def _require_values(name: str, tree: Any) -> None:
    if is_traced(tree):
        raise TypeError(
            f"{name} needs values, but got a tracer. Return the arrays from the transformed function, "
            f"or call {name} through jax.debug.callback."
        )


def _as_steps(leaf: Any, path: str) -> np.ndarray:
    if isinstance(leaf, jax.Array) and jnp.issubdtype(leaf.dtype, jax.dtypes.prng_key):
        leaf = jax.random.key_data(leaf) if leaf.ndim else 0
    values = np.asarray(leaf)
    if jnp.issubdtype(values.dtype, jnp.floating):
        values = values.astype(np.float64)  # NumPy cannot compare bfloat16, and float16 overflows.
    if values.dtype.kind not in "biufc":
        raise TypeError(f"run{path} must hold numbers, got {values.dtype}.")
    if not values.ndim:
        raise ValueError(
            f"run{path} is a single value, but each leaf needs an axis 0 that counts the steps. "
            "If the run is a list of steps, stack it into an array."
        )
    return values


def _first(mask: np.ndarray) -> tuple[int, ...]:
    return tuple(int(i) for i in np.unravel_index(mask.argmax(), mask.shape))
