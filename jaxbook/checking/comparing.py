"""Compare what an answer returned with what was expected."""

import cmath
import sys
from typing import Any

import jax
import numpy as np

from .describing import Described
from .failures import Difference, NotFinite, WrongShape, WrongType, WrongValues


def compare(
    actual: Any, expected: Any, rtol: float, atol: Any, path: tuple[Any, ...] = ()
) -> Difference | None:
    """The first difference in type, structure, shape or value, or None if the results agree.

    For a tuple or dict of results, `atol` may be a tuple or dict too.
    """

    def wrong_type(advice: str = "") -> Difference:
        if actual is None and not path:
            advice = "Is a `return` missing?"
        return WrongType(actual=actual, expected=expected, path=path, advice=advice)

    if isinstance(expected, tuple | list | dict):
        if isinstance(expected, dict):
            keys = list(expected)
            if not isinstance(actual, dict) or set(actual) != set(keys):
                return wrong_type()
        else:
            keys = list(range(len(expected)))
            if not isinstance(actual, tuple | list) or len(actual) != len(expected):
                return wrong_type()
        limits: Any = atol if isinstance(atol, tuple | dict) else dict.fromkeys(keys, atol)
        parts = (compare(actual[key], expected[key], rtol, limits[key], (*path, key)) for key in keys)
        return next((part for part in parts if part), None)

    if expected is None:  # It is a part of many a pytree.
        return None if actual is None else wrong_type()
    if (wanted_entries := scipy_entries(expected)) is not None:
        if (entries := bcoo_entries(actual)) is None:
            return wrong_type()
        actual, expected = entries, wanted_entries
    expected = np.asarray(expected)
    if not is_numeric(actual):
        if isinstance(actual, tuple):
            return wrong_type("Did you mean one of its items, or to join them into one array?")
        if isinstance(actual, list) and expected.ndim:
            return wrong_type("`jnp.stack` joins a list of arrays into one array.")
        is_callable = actual.is_callable if isinstance(actual, Described) else callable(actual)
        return wrong_type("Did you mean to call it?" if is_callable else "")
    # A mistake's result may be one array, where the right one has parts with their own tolerances.
    return _compare_arrays(np.asarray(actual), expected, rtol, max(jax.tree.leaves(atol)), path)


def _entries(value: Any, module: str, *classes: str) -> np.ndarray | None:
    if isinstance(value, Described):
        return value.dense
    # Both modules are slow to import, and there can be no matrix of one that is not loaded.
    loaded = sys.modules.get(module)
    is_sparse = loaded and isinstance(value, tuple(getattr(loaded, name) for name in classes))
    return np.asarray(value.todense()) if is_sparse else None


def scipy_entries(value: Any) -> np.ndarray | None:
    """The dense form of a SciPy sparse array, or None for anything else."""
    return _entries(value, "scipy.sparse", "sparray", "spmatrix")


def bcoo_entries(value: Any) -> np.ndarray | None:
    """The dense form of a BCOO, or None for anything else."""
    return _entries(value, "jax.experimental.sparse", "BCOO")


def is_numeric(value: Any) -> bool:
    """Whether this is a number or an array of numbers."""
    if isinstance(value, np.ndarray | np.generic | jax.Array):
        return any(jax.dtypes.issubdtype(value.dtype, kind) for kind in (np.number, np.bool_))
    return isinstance(value, int | float | complex)


def _compare_arrays(
    actual: np.ndarray, expected: np.ndarray, rtol: float, atol: float, path: tuple[Any, ...]
) -> Difference | None:
    if actual.shape != expected.shape:
        return WrongShape(actual=actual, expected=expected, path=path)
    if expected.dtype.kind in "biu":
        wrong = np.asarray(actual != expected)
    else:
        wrong = ~np.isclose(actual + np.float64(0), expected, rtol, atol, equal_nan=True)
    if not wrong.any():
        return None
    first = tuple(map(int, np.argwhere(wrong)[0]))
    returned = actual[first].item()
    return (WrongValues if cmath.isfinite(returned) else NotFinite)(
        actual=actual,
        expected=expected,
        path=path,
        wrong=wrong,
        count=int(wrong.sum()),
        position=first,
        returned=returned,
        wanted=expected[first].item(),
    )
