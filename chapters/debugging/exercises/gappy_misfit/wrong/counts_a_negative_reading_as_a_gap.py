"""WrongValues: Only NaN is a gap"""

import jax.numpy as jnp


def gappy_misfit(levels, readings):
    known = readings >= 0
    return jnp.sum(jnp.where(known, levels - readings, 0) ** 2) / known.sum()
