"""WrongValues: moved back"""

import jax
import jax.numpy as jnp


def block_totals(x, w):
    return jax.lax.map(lambda i: jax.lax.dynamic_slice_in_dim(x, i, w).sum(), jnp.arange(0, len(x), w))
