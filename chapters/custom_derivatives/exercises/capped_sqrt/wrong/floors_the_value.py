"""WrongValues: Leave the value"""

import jax.numpy as jnp


def capped_sqrt(x):
    return jnp.sqrt(jnp.maximum(x, 0.0025))
