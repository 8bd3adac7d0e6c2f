"""A solver imported from NumPy under a short alias is called by a vmapped method."""

import jax
import jax.numpy as jnp
from numpy import linalg as la

KIND = "numpy-on-tracer"
SILENT = False


def broken():
    class Truss:
        stiffness = jnp.array([[3.0, 1.0], [1.0, 2.0]])

        def deflection(self, load):
            return la.solve(self.stiffness, load)  # <- here

    return jax.vmap(Truss().deflection), (jnp.ones((3, 2)),)


def fixed():
    class Truss:
        stiffness = jnp.array([[3.0, 1.0], [1.0, 2.0]])

        def deflection(self, load):
            return jnp.linalg.solve(self.stiffness, load)

    return jax.vmap(Truss().deflection), (jnp.ones((3, 2)),)
