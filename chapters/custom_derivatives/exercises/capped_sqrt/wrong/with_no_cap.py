"""WrongValues: with no cap"""

import jax.numpy as jnp


def capped_sqrt(x):
    return jnp.sqrt(x)
