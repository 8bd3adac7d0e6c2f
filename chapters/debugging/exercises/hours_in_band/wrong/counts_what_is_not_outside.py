"""WrongValues: NaN or infinite"""

import jax.numpy as jnp


def hours_in_band(levels, low, high):
    return jnp.sum(~((levels < low) | (levels > high)), axis=1)
