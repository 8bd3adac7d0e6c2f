"""Derivatives of any order, and two things to build from them: Taylor polynomials and Newton's method."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import ArrayLike

from ._arguments import as_count  # noqa: TID251
from ._taylor import taylor_derivatives  # noqa: TID251

__all__ = ["derivatives", "newton_minimise", "taylor_polynomial"]

Function = Callable[[jax.Array], Any]


def derivatives(f: Function, x: ArrayLike, order: int) -> jax.Array:
    """[f(x), f′(x), …] for a function of one number: order + 1 values, as nested `jax.grad` gives them.

    From order 4 it uses Taylor mode, whose cost grows only as the square of the order, if f is made of
    arithmetic, integer powers, square roots, `exp`, `log`, the usual trigonometric and hyperbolic functions,
    sums and matrix products. Anything else, such as a float power, `where` or a custom rule, is nested, and
    each order costs two or three times the one before: put that under `jit`, with `f` and `order` static.
    Under `jit`, Taylor mode may give NaN for an infinite derivative, such as that of `sqrt` at 0.

    For many points, use `vmap`. Write whole powers as integers: at 0, the third derivative of `x**2.0`
    is NaN, and that of `x**2` is 0.

    >>> derivatives(lambda x: 3 * x**3 - 2 * x**2 + x - 1, 2, 3).tolist()
    [17.0, 29.0, 32.0, 18.0]
    """
    order, point = as_count("order", order), _as_floats(x)
    if point.ndim != 0:
        raise ValueError(f"Expected one number to differentiate at, got shape {point.shape}. Use jax.vmap.")
    fast = taylor_derivatives(f, point, order) if order >= 4 else None  # Below that, nesting is the smaller.
    # At a singular point the two differ in which values are NaN, so nest there too, where that can be seen.
    if fast is not None and (isinstance(fast, jax.core.Tracer) or np.isfinite(fast).all()):
        return fast
    # Nesting jvp would be cheaper, but it fails on custom_vjp.
    values = [_scalar_value(f, point)]
    for _ in range(order):
        f = jax.grad(f)
        values.append(f(point))
    return jnp.stack(values)


def taylor_polynomial(f: Function, centre: ArrayLike, order: int) -> Callable[[ArrayLike], jax.Array]:
    """The polynomial that shares f's value and first `order` derivatives at `centre`.

    The result is a function that applies to each entry of an array.

    >>> taylor_polynomial(jnp.exp, 0, 2)([0, 1, 2]).tolist()
    [1.0, 2.5, 5.0]
    """
    values, origin = derivatives(f, centre, order), _as_floats(centre)

    def polynomial(x: ArrayLike) -> jax.Array:
        offset = _as_floats(x) - origin
        total = values[-1] * jnp.ones_like(offset)
        for k in range(len(values) - 1, 0, -1):  # Horner's rule, which builds up the factorials as it goes.
            total = values[k - 1] + total * offset / k
        return total

    return polynomial


def newton_minimise(f: Function, start: ArrayLike, steps: int = 30) -> jax.Array:
    """The point (n,) that Newton's method reaches from `start` (n,), on its way to a local minimum of f.

    Unlike the plain method it always heads downhill: it treats negative curvature as positive, and
    halves any step that does not lower f. It takes exactly `steps` steps, and cannot leave a point
    where the gradient is zero, so check the gradient and the Hessian at the result. A NaN derivative
    on the way makes the result NaN. Each step builds the n × n Hessian.

    >>> def valley(p):
    ...     return (1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2
    >>> [round(value, 3) for value in newton_minimise(valley, [-1.2, 1.0]).tolist()]
    [1.0, 1.0]
    """
    steps, point = as_count("steps", steps), _as_floats(start)
    if point.ndim != 1 or point.size == 0:
        raise ValueError(f"Expected a vector (n,) to start from, with n ≥ 1, got shape {point.shape}.")
    _scalar_value(f, point)
    with jax.default_matmul_precision("highest"):  # A GPU's default precision is below float32's.
        return jax.lax.fori_loop(0, steps, lambda _, x: _newton_step(f, x), point)


def _newton_step(f: Function, x: jax.Array) -> jax.Array:
    limits = jnp.finfo(x.dtype)
    value, gradient = jax.value_and_grad(f)(x)
    # The minimum does not depend on this matrix, and eigh has no derivative where eigenvalues are equal.
    curvatures, axes = jnp.linalg.eigh(jax.lax.stop_gradient(jax.hessian(f)(x)))
    # Where f is flat or straight, a floor on the curvature keeps the step finite.
    scale = jnp.maximum(jnp.abs(curvatures).max(), jnp.abs(gradient).max() / (1 + jnp.abs(x).max()))
    floor = jax.lax.stop_gradient(limits.eps * scale + limits.tiny)
    step = -axes @ (axes.T @ gradient / jnp.maximum(jnp.abs(curvatures), floor))

    def too_long(fraction: jax.Array) -> jax.Array:
        # Close to the minimum the fall in f is lost in rounding, though the step is still good.
        allowed = value + 1e-4 * fraction * (gradient @ step) + 4 * limits.eps * jnp.abs(value)
        return ~(f(x + fraction * step) <= allowed) & (fraction > limits.eps**2)

    return x + step * jax.lax.while_loop(too_long, lambda fraction: fraction / 2, jnp.ones((), x.dtype))


def _as_floats(x: ArrayLike) -> jax.Array:
    array = jnp.asarray(x)
    return array if jnp.issubdtype(array.dtype, jnp.inexact) else array.astype(float)


def _scalar_value(f: Function, x: jax.Array) -> jax.Array:
    value = jnp.asarray(f(x))
    if value.ndim != 0:
        raise ValueError(f"f must return one number, got shape {value.shape}. Sum it, or pick one entry.")
    return value
