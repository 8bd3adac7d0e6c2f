"""BrokenRule: every window separately"""

import jax.numpy as jnp


def recent_totals(c, w):
    i = jnp.arange(len(c))
    return ((i <= i[:, None]) & (i > i[:, None] - w)) @ c
