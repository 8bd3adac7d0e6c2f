"""WrongValues: still count as rows"""

import jax.numpy as jnp


def scale_features(x, m):
    z = x * m[:, None]
    return (x - z.mean(0)) / jnp.sqrt(z.var(0) + 0.1)
