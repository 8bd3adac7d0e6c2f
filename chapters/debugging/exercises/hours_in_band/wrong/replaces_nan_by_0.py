"""WrongValues: NaN"""

import jax.numpy as jnp


def hours_in_band(levels, low, high):
    levels = jnp.nan_to_num(levels)
    return jnp.sum((low <= levels) & (levels <= high), axis=1)
