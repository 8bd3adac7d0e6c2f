"""Derivatives of any order, and two things to build from them: Taylor polynomials and Newton's method."""

import contextlib
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import ArrayLike

from .._shared.arguments import as_count, is_traced
from .._shared.precision import ADVICE, holds_each, is_staging, on_host, out_of_range, to_jax
from .._shared.traced import Program, compiled, in_float64, trace
from ._derivatives import MOST_ORDER, exactly_if_possible, in_own_precision, scalar_value
from ._newton import newton_step

__all__ = ["derivatives", "newton_minimise", "taylor_polynomial"]

Function = Callable[[jax.Array], Any]


def derivatives(f: Function, x: ArrayLike, order: int) -> jax.Array:
    """[f(x), f′(x), …] for a function of one number: order + 1 values, as nested `jax.grad` gives them.

    Outside `jit`, `vmap` and `grad` it works in float64, and the result is a NumPy float64 array if JAX's
    floats cannot hold it. A derivative that is lost in rounding even so is a ValueError.

    From order 4 it uses Taylor mode, whose cost grows only as the square of the order, if f is made of
    arithmetic, powers, square roots, `exp`, `log`, the usual trigonometric and hyperbolic functions,
    sums and matrix products. Anything else, such as `where` or a custom rule, is nested, and each order
    costs two or three times the one before. An order above 200, or too costly to nest, is a ValueError.
    Under `jit`, Taylor mode gives NaN for a derivative that rounding has spoilt, and may for an infinite one.

    For many points, use `vmap`. Write whole powers as integers: at 0, the third derivative of `x**2.0`
    is NaN, and that of `x**2` is 0.

    >>> derivatives(lambda x: 3 * x**3 - 2 * x**2 + x - 1, 2, 3).tolist()
    [17.0, 29.0, 32.0, 18.0]
    """
    values = _checked_derivatives(f, x, order)
    if not isinstance(values, np.ndarray):
        return values
    dtype = jnp.result_type(_dtype_of(x), float)
    is_flat = np.abs(values[1:]).max(initial=0) < float(jnp.finfo(dtype).tiny) * abs(values[0])
    holds = holds_each(values[:1] if is_flat else values, dtype)
    return jnp.asarray(values.astype(dtype)) if holds else values  # type: ignore[return-value]


def _checked_derivatives(f: Function, x: ArrayLike, order: int) -> Any:
    order, point = as_count("order", order), on_host(x)
    if point.ndim != 0:
        raise ValueError(f"Expected one number to differentiate at, got shape {point.shape}. Use jax.vmap.")
    if order > MOST_ORDER:
        raise ValueError(f"order must be at most {MOST_ORDER}, got {order}.")
    values = exactly_if_possible(f, float(point), order) if _can_widen(point) else None
    return in_own_precision(f, to_jax("x", x, floats=True), order) if values is None else values


def taylor_polynomial(f: Function, centre: ArrayLike, order: int) -> Callable[[ArrayLike], jax.Array]:
    """The polynomial that shares f's value and first `order` derivatives at `centre`.

    The result is a function that applies to each entry of an array.

    >>> taylor_polynomial(jnp.exp, 0, 2)([0, 1, 2]).tolist()
    [1.0, 2.5, 5.0]
    """
    values, origin = _checked_derivatives(f, centre, order), on_host(centre)

    def polynomial(x: ArrayLike) -> jax.Array:
        points = on_host(x)
        dtype = jnp.result_type(_dtype_of(x), _dtype_of(centre), float)
        if isinstance(values, np.ndarray) and not is_traced(points):
            wide = np.asarray(points, np.promote_types(points.dtype, np.float64))
            return to_jax("the polynomial", _horner(values, wide - float(origin))).astype(dtype)
        unit, scaled = _in_a_unit_for(dtype, values) if isinstance(values, np.ndarray) else (1.0, values)
        offset = to_jax("x", x, floats=True, differences=True) - to_jax("centre", centre, floats=True)
        return _horner(jnp.asarray(scaled, dtype), offset / unit)

    return polynomial


def _in_a_unit_for(dtype: Any, values: np.ndarray) -> tuple[float, np.ndarray]:
    """A unit for x in which this dtype holds the derivatives, and the derivatives in that unit."""
    if holds_each(values, dtype):
        return 1.0, values
    orders, most = np.flatnonzero(values), jnp.finfo(dtype).maxexp - 2
    first, last = np.frexp(values[orders[[0, -1]]])[1]
    exponent = int(np.clip((first - last) // max(1, orders[-1] - orders[0]), -most, most))
    scaled = np.ldexp(values, exponent * np.arange(len(values)))
    if out_of_range(scaled, dtype):
        raise ValueError(f"The derivatives are too large or too small for {dtype}. {ADVICE}")
    return 2.0**exponent, scaled


def _horner(values: Any, offset: Any) -> Any:
    """Horner's rule, which builds up the factorials as it goes."""
    total = values[-1] * offset**0
    for k in range(len(values) - 1, 0, -1):
        total = values[k - 1] + total * offset / k
    return total


def newton_minimise(f: Function, start: ArrayLike, steps: int = 30) -> jax.Array:
    """The point (n,) that Newton's method reaches from `start` (n,), on its way to a local minimum of f.

    Unlike the plain method it always heads downhill: it treats negative curvature as positive, and
    halves any step that does not lower f. It takes exactly `steps` steps, and cannot leave a point
    where the gradient is zero, so check the gradient and the Hessian at the result. A NaN derivative
    on the way makes the result NaN. Each step builds the n × n Hessian.

    The parameters may have any scales. Outside `jit`, `vmap` and `grad` it works in float64, and the result
    is a NumPy float64 array if JAX's floats cannot hold it closely enough.

    >>> def valley(p):
    ...     return (1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2
    >>> [round(value, 3) for value in newton_minimise(valley, [-1.2, 1.0]).tolist()]
    [1.0, 1.0]
    """
    steps, point = as_count("steps", steps), on_host(start)
    if point.ndim != 1 or point.size == 0:
        raise ValueError(f"Expected a vector (n,) to start from, with n ≥ 1, got shape {point.shape}.")
    dtype = jnp.result_type(_dtype_of(start), float)

    def minimise(x: jax.Array) -> jax.Array:
        scalar_value(f, x)
        return jax.lax.fori_loop(0, steps, lambda _, x: newton_step(f, x), x)

    def minimise_and_round(x: jax.Array) -> tuple[jax.Array, jax.Array]:
        found = minimise(x)
        rounded = jax.lax.reduce_precision(found, 8, 23)
        lowest = f(found)
        is_spoilt = f(rounded) - lowest > 1e-3 * jnp.abs(lowest) + 1e-9 * (f(x) - lowest)
        # From a start that was nearly right, any rounding is large beside the gain.
        was_right = jnp.allclose(x, found, rtol=1e-2, atol=0) & (jnp.abs(rounded - found).max() < 1e-4)
        return found, is_spoilt & ~was_right

    with jax.default_matmul_precision("highest"):  # A GPU's default precision is below float32's.
        if _can_widen(point):
            # A function with a loop that starts from a float32 array cannot run in float64.
            with in_float64(), contextlib.suppress(TypeError, ValueError):
                wide = jnp.asarray(np.array(point, np.float64))
                program, constants = trace(minimise_and_round, wide)
                if not is_traced(constants):
                    found, needs_digits = map(np.array, compiled(Program.__call__, program)(constants, wide))
                    keep = (needs_digits and dtype != np.float64) or np.abs(found).max() > jnp.finfo(
                        dtype
                    ).max
                    return found if keep else jnp.asarray(found.astype(dtype))  # type: ignore[return-value]
        return minimise(to_jax("start", start, floats=True))


def _can_widen(point: Any) -> bool:
    return not (is_traced(point) or is_staging() or jnp.iscomplexobj(point))


def _dtype_of(value: Any) -> Any:
    """What JAX would take a value's type to be. A Python number's is weak."""
    return float if type(value) in (int, float) else jax.dtypes.canonicalize_dtype(on_host(value).dtype)
