"""What `fit` accepts, and its errors for the rest."""

import contextlib
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import ArrayLike

from .._shared.arguments import is_traced
from .._shared.precision import on_host


def as_array(name: str, value: Any) -> Any:
    """`value` as an array, which is NumPy's if its numbers can be read. They must be finite."""
    if not isinstance(value, np.ndarray) and is_traced(value):
        return jnp.asarray(value)
    if np.ma.is_masked(value):
        raise ValueError(f"{name} has masked values. Leave those points out of x and y.")
    try:
        array = np.asarray(on_host(value))
    except ValueError:
        raise ValueError(f"{name} must be an array, but its rows differ in length.") from None
    if not (jnp.issubdtype(array.dtype, jnp.number) or array.dtype == bool):
        raise TypeError(f"{name} must hold numbers, got {array.dtype}.")
    if len(bad := np.argwhere(~np.isfinite(np.atleast_1d(array)))):
        advice = " Leave missing points out of both x and y, as in x[keep], y[keep]." * (name[0] in "xy")
        where = f"{len(bad)} of {array.size} places, the first at {bad[0].tolist()}"
        raise ValueError(f"{name} is NaN or infinite in {where}.{advice}")
    return array


def as_arrays(name: str, tree: Any) -> Any:
    """Each leaf as a finite array, where a flat list or tuple of numbers counts as one leaf."""
    numbers = type(tree) in (list, tuple) and all(
        np.isscalar(v) or getattr(v, "shape", None) == () for v in tree
    )
    if numbers:
        return as_array(name, tree)
    return jax.tree.map_with_path(lambda path, leaf: as_array(name + jax.tree_util.keystr(path), leaf), tree)


def floats_where_possible(model: Callable[[Any, Any], Any], params: Any, x: Any) -> Any:
    """`x` with its integers as floats, since `x**3` soon overflows, unless they must stay integers."""
    leaves, structure = jax.tree.flatten(x)
    for i, leaf in enumerate(leaves):
        if jnp.issubdtype(leaf.dtype, jnp.integer) and not needs_every_digit(leaf):
            trial = [*leaves[:i], leaf.astype(float), *leaves[i + 1 :]]
            with contextlib.suppress(TypeError, ValueError, IndexError):
                # A new function, so that the model need not be hashable.
                jax.eval_shape(lambda *args: model(*args), params, jax.tree.unflatten(structure, trial))
                leaves = trial
    return jax.tree.unflatten(structure, leaves)


def needs_every_digit(integers: Any) -> bool:
    """Whether they are integers that even float64 would blur, such as a second's nanosecond timestamps."""
    if not isinstance(integers, np.ndarray) or not integers.size or integers.dtype.kind not in "iu":
        return False
    low, high = int(integers.min()), int(integers.max())
    return max(-low, high) > max(2**53, 2**30 * (high - low))


def as_spread(sigma: ArrayLike | None, shape: tuple[int, ...]) -> Any:
    spread = as_array("sigma", 1.0 if sigma is None else sigma)
    if spread.shape not in ((), shape):
        raise ValueError(f"sigma must be one number or have the shape of y, {shape}, got {spread.shape}.")
    if not is_traced(spread) and (spread <= 0).any():
        raise ValueError(f"sigma must be positive, got {spread.min()}.")
    return spread


def check_result(result: Any, x: Any, y: Any) -> None:
    if not isinstance(result, jax.Array | np.ndarray) or jnp.iscomplexobj(result):
        shown = jax.tree.map(jax.typeof, result)
        raise TypeError(f"model(params, x) must return one real array, got {shown}.")
    if result.shape != y.shape:
        raise ValueError(
            f"model(params, x) has shape {result.shape}, but y has shape {y.shape}. The shape of x is "
            f"{jax.tree.map(jnp.shape, x)}. The model must give one prediction for each value of y."
        )


def check_indices(model: Callable[[Any, Any], Any], params: Any, x: Any) -> None:
    # JAX reads params[3] from three parameters silently. NumPy objects, if the model can use it at all.
    stand_in = jax.tree.map(lambda leaf: np.ones(leaf.shape, leaf.dtype), params)
    problem = None
    with contextlib.suppress(Exception), np.errstate(all="ignore"):
        try:
            jax.eval_shape(lambda x: model(stand_in, x), x)
        except IndexError as error:
            problem = str(error).splitlines()[0]
    if problem:
        raise ValueError(f"The model reads a parameter that start does not have: {problem}.")
