"""Traced values are written into a NumPy buffer."""

import jax
import jax.numpy as jnp
import numpy as np

KIND = "numpy-on-tracer"
SILENT = False


def broken():
    @jax.jit
    def rotation(angle):
        matrix = np.eye(3)
        matrix[0, :2] = jnp.array([jnp.cos(angle), -jnp.sin(angle)])  # <- here
        return matrix

    return rotation, (0.3,)


def fixed():
    @jax.jit
    def rotation(angle):
        matrix = jnp.eye(3)
        matrix = matrix.at[0, :2].set(jnp.array([jnp.cos(angle), -jnp.sin(angle)]))
        return matrix

    return rotation, (0.3,)
