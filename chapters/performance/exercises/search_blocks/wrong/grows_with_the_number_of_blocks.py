"""ProgramGrows: over = blocks"""

import jax.numpy as jnp


def search_blocks(read, count, limit):
    a = jnp.concatenate([read(i) for i in range(count)]) > limit
    return jnp.where(a.any(), a.argmax(), -1)
