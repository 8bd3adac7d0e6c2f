"""WrongValues: more than once"""

import jax.numpy as jnp


def block_totals(x, w):
    return x[jnp.arange(0, len(x), w)[:, None] + jnp.arange(w)].sum(1)
