"""NotFinite: too late"""

import jax.numpy as jnp


def gappy_misfit(x, r):
    return jnp.mean((x - r) ** 2, where=~jnp.isnan(r))
