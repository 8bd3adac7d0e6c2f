"""WrongValues: the mean of the whole row"""

import jax.numpy as jnp


def ragged_means(padded, lengths):
    return jnp.nanmean(padded, axis=1)
