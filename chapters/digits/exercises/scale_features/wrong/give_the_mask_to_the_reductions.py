"""Raised: give the mask to the reductions"""

import jax.numpy as jnp


def scale_features(x, m):
    return (x - x[m].mean(0)) / jnp.sqrt(x[m].var(0) + 0.1)
