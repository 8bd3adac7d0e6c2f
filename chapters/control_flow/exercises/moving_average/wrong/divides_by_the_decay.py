"""NotFinite: With α = 1"""

import jax.numpy as jnp


def moving_average(xs, alpha):
    decay = (1 - alpha) ** jnp.arange(len(xs))
    return decay * jnp.cumsum((alpha * xs).at[0].set(xs[0]) / decay)
