"""WrongValues: wrapped round"""

import jax.numpy as jnp


def brighten(i, a):
    return jnp.minimum(i.astype(int) + a, 255).astype("uint8")
