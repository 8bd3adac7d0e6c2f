"""WrongValues: one step gets only the first derivative"""

import jax
import jax.numpy as jnp


def bisect(f, params, y):
    def halve(i, x):
        trial = x + 5 * 0.5**i
        return jnp.where(f(trial, params) < y, trial, x)

    return jax.lax.fori_loop(0, 40, halve, 0.0)


def invert_rising(f, params, y):
    x = bisect(f, params, y)
    value, slope = jax.value_and_grad(f)(x, params)
    return x - (value - y) / slope
