"""An nse that counts only the diagonal silently drops most of a tridiagonal matrix."""

import jax
import jax.numpy as jnp
from jax.experimental import sparse

KIND = "sparse-misuse"
SILENT = True


def broken():
    @jax.jit
    def second_difference(matrix, u):
        operator = sparse.BCOO.fromdense(matrix, nse=len(u))  # <- here
        return operator @ u

    return second_difference, (jnp.eye(5, k=1) + jnp.eye(5, k=-1) - 2 * jnp.eye(5), jnp.arange(5.0) ** 2)


def fixed():
    @jax.jit
    def second_difference(matrix, u):
        operator = sparse.BCOO.fromdense(matrix, nse=3 * len(u) - 2)
        return operator @ u

    return second_difference, (jnp.eye(5, k=1) + jnp.eye(5, k=-1) - 2 * jnp.eye(5), jnp.arange(5.0) ** 2)
