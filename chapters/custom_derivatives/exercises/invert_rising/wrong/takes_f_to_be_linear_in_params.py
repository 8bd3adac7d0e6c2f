"""Raised: need not be linear"""

import jax
import jax.numpy as jnp


def bisect(f, params, y):
    def halve(i, x):
        trial = x + 5 * 0.5**i
        return jnp.where(f(trial, params) < y, trial, x)

    return jax.lax.fori_loop(0, 30, halve, 0.0)


invert_rising = jax.custom_jvp(bisect, nondiff_argnums=(0,))


@invert_rising.defjvp
def rule(f, primals, tangents):
    (params, y), (dparams, dy) = primals, tangents
    x = invert_rising(f, params, y)
    return x, (dy - f(x, dparams)) / jax.grad(f)(x, params)
