"""ProgramGrows: over = blocks"""

import jax.numpy as jnp


def block_totals(x, w):
    return jnp.stack([x[i : i + w].sum() for i in range(0, len(x), w)])
