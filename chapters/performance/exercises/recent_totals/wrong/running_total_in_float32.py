"""WrongValues: float32 cannot hold every integer"""

import jax.numpy as jnp


def recent_totals(c, w):
    t, i = (jnp.cumsum(c * 1.0), jnp.arange(len(c)))
    return (t - jnp.where(i >= w, t[i - w], 0)).astype(int)
