"""Turn `fit`'s model and data into programs and arrays of one precision."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .._shared.precision import to_jax
from .._shared.traced import Program, trace
from . import _fit_inputs as inputs
from ._estimates import Data, Model

_JACOBIAN_ENTRIES = 2**22  # How much of the identity matrix reverse mode is given at once.


class UntraceableError(Exception):
    """Holds the error that the model raised at one precision."""


def unflatten(point: Any, start: Any) -> Any:
    """The vector in the structure of `start`. Unlike `ravel_pytree`, this leaves a NumPy array in NumPy."""
    leaves, structure = jax.tree.flatten(start)
    ends = np.cumsum([leaf.size for leaf in leaves]).tolist()
    parts = (point[end - leaf.size : end].reshape(leaf.shape) for leaf, end in zip(leaves, ends, strict=True))
    return jax.tree.unflatten(structure, list(parts))


def prepare(
    model: Callable[[Any, Any], Any], x: Any, y: Any, sigma: Any, start: Any, dtype: np.dtype
) -> tuple[Model, jax.Array, Data]:
    """The model as it behaves now, the start as a vector and the data, in this precision."""

    def convert(name: str, array: Any, differences: bool = False) -> jax.Array:
        is_float = jnp.issubdtype(array.dtype, jnp.floating)
        if isinstance(
            array, np.ndarray
        ):  # A copy, since JAX remembers the precision that it met an array at.
            array = np.array(array, np.promote_types(array.dtype, dtype) if is_float else None)
        array = to_jax(name, array, differences=differences)
        return array.astype(jnp.promote_types(array.dtype, dtype)) if is_float else array

    flat = jnp.concatenate([convert("start", leaf).ravel() for leaf in jax.tree.leaves(start)])
    shapes = jax.tree.map(lambda leaf: jax.ShapeDtypeStruct(leaf.shape, flat.dtype), start)
    keeps_integers = any(map(inputs.needs_every_digit, jax.tree.leaves(x)))
    x = jax.tree.map(lambda leaf: convert("x", leaf, True), inputs.floats_where_possible(model, shapes, x))
    leaves, structure = jax.tree.flatten(x)

    def predict(point: jax.Array, *leaves: jax.Array) -> jax.Array:
        result = model(unflatten(point, start), jax.tree.unflatten(structure, leaves))
        inputs.check_result(result, x, y)
        return jnp.ravel(result).astype(flat.dtype)

    def forward(point: jax.Array, *leaves: jax.Array) -> tuple[jax.Array, jax.Array]:
        def along(axis: jax.Array) -> Any:
            return jax.jvp(lambda point: predict(point, *leaves), (point,), (axis,))

        return jax.vmap(along, out_axes=(None, 0))(jnp.eye(len(point), dtype=point.dtype))

    def reverse(point: jax.Array, *leaves: jax.Array) -> tuple[jax.Array, jax.Array]:
        values, pull_back = jax.vjp(lambda point: predict(point, *leaves), point)
        rows = jnp.arange(y.size)
        size = max(1, min(y.size, _JACOBIAN_ENTRIES // y.size))
        columns = jax.lax.map(lambda i: pull_back((rows == i).astype(values.dtype))[0], rows, batch_size=size)
        return values, columns.T

    try:
        values, constants = trace(predict, flat, *leaves)
        try:
            slopes, more_constants = trace(forward, flat, *leaves)
        except TypeError:  # That is how a `custom_vjp` refuses forward mode.
            slopes, more_constants = trace(reverse, flat, *leaves)
    except (TypeError, ValueError) as error:
        raise UntraceableError(error) from None
    inputs.check_indices(model, shapes, x)
    if keeps_integers and _multiplies_integers(values):
        raise ValueError(
            "x holds integers with more digits than float64 has, and the model multiplies them, which could "
            "overflow. Subtract an origin first, as in x - x[0]."
        )
    eps = float(np.finfo(np.float32 if _rounds_to_float32(values) else flat.dtype).eps)
    targets, spread = (each.astype(flat.dtype) for each in (convert("y", y, True), convert("sigma", sigma)))
    data = Data((constants, more_constants), leaves, targets.ravel(), spread.ravel())
    return Model(values, slopes, eps), flat, data


def _multiplies_integers(program: Program) -> bool:
    products = (eqn for eqn in program.equations() if eqn.primitive.name in ("mul", "integer_pow", "square"))
    return any(jnp.issubdtype(eqn.outvars[0].aval.dtype, jnp.integer) for eqn in products)


def _rounds_to_float32(program: Program) -> bool:
    casts = (eqn for eqn in program.equations() if eqn.primitive.name == "convert_element_type")
    pairs = ((eqn.invars[0].aval, eqn.outvars[0].aval) for eqn in casts)
    return any((a.dtype, b.dtype) == (np.float64, np.float32) and not a.weak_type for a, b in pairs)
