"""A conversion from polar coordinates calls the math module under jacfwd."""

from math import cos, sin

import jax
import jax.numpy as jnp

KIND = "numpy-on-tracer"
SILENT = False


def broken():
    def cartesian(p):
        r, angle = p
        return jnp.array([r * cos(angle), r * sin(angle)])  # <- here

    return jax.jacfwd(cartesian), (jnp.array([2.0, 0.3]),)


def fixed():
    def cartesian(p):
        r, angle = p
        return jnp.array([r * jnp.cos(angle), r * jnp.sin(angle)])

    return jax.jacfwd(cartesian), (jnp.array([2.0, 0.3]),)
