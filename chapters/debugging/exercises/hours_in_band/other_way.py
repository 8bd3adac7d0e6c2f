"""A level is in the band if clipping it to the band changes nothing."""

import jax.numpy as jnp


def hours_in_band(levels, low, high):
    return jnp.sum(jnp.clip(levels, low, high) == levels, axis=1)
