"""One step of Newton's method, safeguarded so that it heads downhill whatever the parameters' units."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp


def newton_step(f: Callable[[jax.Array], Any], x: jax.Array) -> jax.Array:
    """The next point after `x` (n,)."""
    eps = jnp.finfo(x.dtype).eps
    value, gradient = jax.value_and_grad(f)(x)
    # The minimum does not depend on this matrix, and eigh has no derivative where eigenvalues are equal.
    hessian = jax.lax.stop_gradient(jax.hessian(f)(x))
    # Each parameter gets the unit in which its curvature is 1. A floor keeps it finite on a slope.
    floor = jax.lax.stop_gradient(eps * jnp.abs(gradient) / (1 + jnp.abs(x)))
    units = jnp.sqrt(jnp.maximum(jnp.abs(jnp.diag(hessian)), floor))
    units = jnp.where(units > 0, units, 1)
    curvatures, axes = jnp.linalg.eigh(hessian / units / units[:, None])
    curvatures = jnp.abs(curvatures)
    curvatures = jnp.where(curvatures.max() > eps, jnp.maximum(curvatures, eps * curvatures.max()), 1)
    basis = axes / units[:, None] / jnp.sqrt(curvatures)
    is_blurred = curvatures.min() < 1e3 * eps * curvatures.max()
    basis = jax.lax.stop_gradient(jax.lax.cond(is_blurred, lambda: _sharpened(f, x, basis), lambda: basis))
    step = -basis @ (basis.T @ gradient)

    def too_long(fraction: jax.Array) -> jax.Array:
        trial = x + fraction * step
        # Close to the minimum the fall in f is lost in rounding, though the step is still good.
        allowed = value + 1e-4 * (gradient @ (fraction * step)) + 4 * eps * jnp.abs(value)
        return ~(f(trial) <= allowed) & (trial != x).any() & jnp.isfinite(step).all() & (fraction > 0)

    return x + step * jax.lax.while_loop(too_long, lambda fraction: fraction / 2, jnp.ones((), x.dtype))


def _sharpened(f: Callable[[jax.Array], Any], x: jax.Array, basis: jax.Array) -> jax.Array:
    """Axes along which the curvature is 1, from ones that rounding has left rough.

    A line through ten timestamps has curvatures 10¹⁸ apart, more than one Hessian can hold. Measured along
    the rough axes they are all near 1.
    """
    curvatures, axes = jnp.linalg.eigh(jax.hessian(lambda z: f(x + basis @ z))(jnp.zeros_like(x)))
    # Along an axis that is truly flat, a longer step would only follow the gradient's rounding.
    is_real = jnp.abs(curvatures) > 1e4 * jnp.finfo(x.dtype).eps
    sharp = basis @ axes / jnp.sqrt(jnp.where(is_real, jnp.abs(curvatures), 1))
    return jnp.where(jnp.isfinite(sharp).all(), sharp, basis)
