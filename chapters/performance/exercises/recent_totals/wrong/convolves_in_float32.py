"""WrongValues: float32 cannot hold every integer"""

import jax.numpy as jnp


def recent_totals(c, w):
    return jnp.convolve(c, jnp.arange(len(c)) < w)[: len(c)].astype(int)
