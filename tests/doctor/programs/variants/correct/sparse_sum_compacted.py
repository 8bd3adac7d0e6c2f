"""A sparse sum briefly holds duplicates and is compacted to an nse that fits exactly."""

import jax
import jax.numpy as jnp
from jax import lax
from jax.experimental import sparse


def fixed():
    def diffuse(links, x):
        both = (links + links.T + links).sum_duplicates(nse=6)
        total = sparse.sparsify(lambda m: jnp.sum(m))(both)
        return lax.fori_loop(0, 5, lambda _, x: x + both @ x / total, x)

    return jax.jit(diffuse), (sparse.BCOO.fromdense(jnp.eye(4, k=1)), jnp.arange(4.0))
