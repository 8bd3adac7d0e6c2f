"""WrongShape: no block is empty"""

import jax.numpy as jnp


def block_totals(x, w):
    return jnp.pad(x, (0, w - len(x) % w)).reshape(-1, w).sum(1)
