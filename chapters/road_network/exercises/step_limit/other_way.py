"""Rescale by the largest entry, and record an estimate at every step, to see it settle."""

import jax
import jax.numpy as jnp


def step_limit(matrix, start, steps):
    def multiply(x, _):
        y = matrix @ x
        return y / jnp.abs(y).max(), 2 * jnp.sum(x * x) / jnp.sum(x * y)

    return jax.lax.scan(multiply, start, length=steps + 1)[1][-1]
