"""The number of quadrature points comes from the mapped value."""

import jax.numpy as jnp
from jax import lax

KIND = "traced-shape"
SILENT = False


def broken():
    def area(n):
        grid = jnp.linspace(0.0, 1.0, num=n)  # <- here
        return jnp.mean(grid**2)

    def study(counts):
        return lax.map(area, counts)

    return study, (jnp.array([4, 8]),)


def fixed():
    def area(n):
        grid = jnp.arange(8) / (n - 1)
        return jnp.mean(grid**2, where=jnp.arange(8) < n)

    def study(counts):
        return lax.map(area, counts)

    return study, (jnp.array([4, 8]),)
