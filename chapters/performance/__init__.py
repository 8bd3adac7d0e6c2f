"""A convolution tuned for the compiler, and a fair race between ways of doing one job."""

import importlib
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

import jax
import numpy as np
from numpy.typing import ArrayLike

from jaxbook.commands import install_command
from jaxbook.timing import Timing, measure, time_first_call

from .._shared.arguments import as_count
from ..vmap import batched_convolve

__all__ = ["fast_convolve", "import_numba", "race"]


def fast_convolve(inputs: ArrayLike, weights: ArrayLike) -> jax.Array:
    """`batched_convolve`, under the name that chapter 11 races it by: (b, n) and (b, k) give (b, n − k + 1).

    For up to 32 taps it adds up shifted copies of the signals, which the compiler fuses into one pass over
    memory. A longer kernel goes by matrix products, in a compiled loop, so the program does not grow with it.
    The work still does: for thousands of taps an FFT is faster, though it spreads one NaN over a whole row.

    >>> fast_convolve([[0, 1, 2, 3], [4, 5, 6, 7]], [[1, 1], [1, -1]]).tolist()
    [[1.0, 3.0, 5.0], [-1.0, -1.0, -1.0]]
    """
    return batched_convolve(inputs, weights)


def race(
    entrants: Mapping[str, Callable[[], Any]],
    *,
    rounds: int = 3,
    budget: float = 0.3,
    rtol: float = 1e-4,
    atol: float | None = None,
) -> dict[str, Timing]:
    """Time functions of no arguments that do the same job, once it is sure that their results agree.

    Each result is an array or a pytree of them, and is compared with the first entrant's. A difference
    is a ValueError. Floats are compared as by `np.isclose`, where `atol` is by default `rtol` times the
    array's mean magnitude, so that small results are checked as well as large ones.

    The entrants then take turns, for about `budget` seconds each over all the `rounds`, so that a busy
    moment on the machine does not fall on only one. Each turn has at least four calls.

    >>> x = np.arange(10.0)
    >>> list(race({"square": lambda: x**2, "product": lambda: x * x}, budget=0.01))
    ['square', 'product']
    >>> race({"square": lambda: x**2, "double": lambda: 2 * x})
    Traceback (most recent call last):
    ValueError: 'double' does not agree with 'square': at [1] it gives 2.0, not 1.0.
    """
    if not entrants:
        raise ValueError("A race needs an entrant.")
    rounds = as_count("rounds", rounds, least=1)
    firsts, expected = {}, None
    for name, entrant in entrants.items():
        if not callable(entrant):
            raise TypeError(f"{name!r} is not a function. Write `lambda: f(x)`, and not `f(x)`.")
        result, first, compilation = time_first_call(entrant)
        firsts[name] = first, compilation
        if not jax.tree.leaves(result):
            raise ValueError(f"{name!r} returns nothing to compare. Return its result.")
        # A copy, since a later entrant may overwrite it.
        expected = expected or (name, jax.tree.map(np.array, result))
        if difference := _difference(result, expected[1], rtol, atol):
            raise ValueError(f"{name!r} does not agree with {expected[0]!r}: {difference}.")
    turns: dict[str, list[Timing]] = {name: [] for name in entrants}
    for _ in range(rounds):
        for name, entrant in entrants.items():
            turns[name].append(measure(entrant, repeats=200, budget=budget / rounds))
    return {
        name: Timing(
            *firsts[name],
            runs=tuple(run for turn in turns[name] for run in turn.runs),
            recompiles=any(turn.recompiles for turn in turns[name]),
        )
        for name in entrants
    }


def _difference(result: Any, expected: Any, rtol: float, atol: float | None) -> str:
    found, wanted = jax.tree.leaves(result), jax.tree.leaves(expected)
    if len(found) != len(wanted):
        return f"it returns {len(found)} arrays, not {len(wanted)}"
    for actual, target in zip(map(np.asarray, found), wanted, strict=True):
        if actual.shape != target.shape:
            return f"it gives shape {actual.shape}, not {target.shape}"
        exact = actual.dtype.kind in "biu" and target.dtype.kind in "biu"
        finite = np.abs(target[np.isfinite(target)])
        slack = rtol * finite.sum(dtype=float) / max(finite.size, 1) if atol is None else atol
        close = actual == target if exact else np.isclose(actual, target, rtol, slack, equal_nan=True)
        if not close.all():
            index = np.unravel_index(np.argmin(close), close.shape)
            place = f"at {list(map(int, index))} " if index else ""
            return f"{place}it gives {_contrast(actual[index], target[index])}"
    return ""


def _contrast(actual: Any, target: Any) -> str:
    """Two numbers that differ, without the last digits that vary by device, unless they differ only there."""
    short = [float(f"{x:.5g}") if isinstance(x, np.floating) else x for x in (actual, target)]
    shown = (actual, target) if short[0] == short[1] else short
    return f"{shown[0]!s}, not {shown[1]!s}"


def import_numba() -> ModuleType:
    """The `numba` module, or an error that says how to install it. It is an extra, not a dependency.

    >>> import_numba().__name__
    'numba'
    """
    try:
        return importlib.import_module("numba")
    except ModuleNotFoundError as error:
        if error.name != "numba":
            raise
        raise ModuleNotFoundError(
            f"This needs Numba, which is not installed. Run this in a terminal: {install_command('numba')}",
            name="numba",
        ) from None
