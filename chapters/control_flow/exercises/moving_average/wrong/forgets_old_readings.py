"""WrongValues: the oldest readings count"""

import jax.numpy as jnp


def moving_average(xs, alpha):
    weights = (1 - alpha) ** jnp.arange(100)
    return jnp.convolve((alpha * xs).at[0].set(xs[0]), weights)[: len(xs)]
