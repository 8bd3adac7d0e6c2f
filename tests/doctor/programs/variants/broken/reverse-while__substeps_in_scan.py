"""A scan takes a different number of substeps on each day, and value_and_grad cannot reverse them."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "reverse-while"
SILENT = False


def broken():
    def remaining(decay, substeps):
        def day(mass, n):
            mass = lax.fori_loop(0, n, lambda _, m: m * (1 - decay), mass)  # <- here
            return mass, None

        return lax.scan(day, 1.0, substeps)[0]

    return jax.value_and_grad(remaining), (0.1, jnp.array([2, 4, 1]))


def fixed():
    def remaining(decay, substeps):
        def day(mass, n):
            mass = lax.fori_loop(0, 4, lambda i, m: jnp.where(i < n, m * (1 - decay), m), mass)
            return mass, None

        return lax.scan(day, 1.0, substeps)[0]

    return jax.value_and_grad(remaining), (0.1, jnp.array([2, 4, 1]))
