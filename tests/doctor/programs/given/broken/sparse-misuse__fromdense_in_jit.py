"""Converting a dense table to BCOO fails inside jit when nse is not given."""

import jax
import jax.numpy as jnp
from jax.experimental import sparse

SOURCE = "https://github.com/jax-ml/jax/issues/8299"
KIND = "sparse-misuse"
SILENT = False


def broken():
    @jax.jit
    def spread_rumour(friends, heard):
        links = sparse.BCOO.fromdense(friends)  # <- here
        return links @ heard

    return spread_rumour, (jnp.eye(4, k=1), jnp.ones(4))


def fixed():
    @jax.jit
    def spread_rumour(friends, heard):
        links = sparse.BCOO.fromdense(friends, nse=3)
        return links @ heard

    return spread_rumour, (jnp.eye(4, k=1), jnp.ones(4))
