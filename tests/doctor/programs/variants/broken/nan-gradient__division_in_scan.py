"""A scan hides a division by zero behind where, and the gradient becomes NaN."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "nan-gradient"
SILENT = True


def broken():
    def cost_per_visit(markup, visits):
        def day(total, n):
            share = markup / n  # <- here
            return total + jnp.where(n > 0, share, 0.0), None

        return lax.scan(day, 0.0, visits)[0]

    return jax.grad(cost_per_visit), (1.5, jnp.array([4.0, 0.0, 2.0]))


def fixed():
    def cost_per_visit(markup, visits):
        def day(total, n):
            share = markup / jnp.maximum(n, 1.0)
            return total + jnp.where(n > 0, share, 0.0), None

        return lax.scan(day, 0.0, visits)[0]

    return jax.grad(cost_per_visit), (1.5, jnp.array([4.0, 0.0, 2.0]))
