"""A BCOO built with spare capacity holds out-of-range padding indices by design."""

import jax
import jax.numpy as jnp
from jax.experimental import sparse


def fixed():
    @jax.jit
    def apply(dense, v):
        m = sparse.BCOO.fromdense(dense, nse=6)
        return m @ v, m.todense()

    return apply, (jnp.eye(3), jnp.arange(3.0))
