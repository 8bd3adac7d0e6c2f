"""WrongValues: variance still sees"""

import jax.numpy as jnp


def scale_features(x, m):
    return (x - x.mean(0, where=m[:, None])) / jnp.sqrt(x.var(0) + 0.1)
