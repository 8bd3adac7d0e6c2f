"""WrongValues: only through a comparison"""

import jax
import jax.numpy as jnp


def bisect(f, params, y):
    def halve(i, x):
        trial = x + 5 * 0.5**i
        return jnp.where(f(trial, params) < y, trial, x)

    return jax.lax.fori_loop(0, 30, halve, 0.0)


invert_rising = bisect
