"""WrongValues: not round"""

import jax.numpy as jnp


def hours_in_band(levels, low, high):
    return jnp.sum(jnp.abs(levels - (low + high) / 2) <= (high - low) / 2, axis=1)
