"""NotFinite: a norm or a square root"""

import jax.numpy as jnp


def gappy_misfit(levels, readings):
    known = ~jnp.isnan(readings)
    return jnp.linalg.norm(jnp.where(known, levels - readings, 0.0)) ** 2 / known.sum()
