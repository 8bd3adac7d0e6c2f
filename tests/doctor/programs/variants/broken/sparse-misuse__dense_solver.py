"""A BCOO is handed to the dense linear solver."""

import jax
import jax.numpy as jnp

KIND = "sparse-misuse"
SILENT = False


def broken():
    from jax.experimental import sparse

    def voltages(conductance, currents):
        return jnp.linalg.solve(conductance, currents)  # <- here

    return voltages, (sparse.BCOO.fromdense(jnp.array([[2.0, -1.0], [-1.0, 3.0]])), jnp.ones(2))


def fixed():
    from jax.experimental import sparse

    def voltages(conductance, currents):
        return jax.scipy.sparse.linalg.cg(lambda v: conductance @ v, currents)[0]

    return voltages, (sparse.BCOO.fromdense(jnp.array([[2.0, -1.0], [-1.0, 3.0]])), jnp.ones(2))
