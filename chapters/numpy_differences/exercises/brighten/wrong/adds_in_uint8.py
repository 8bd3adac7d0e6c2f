"""WrongValues: wrapped round"""

import jax.numpy as jnp


def brighten(image, amount):
    return jnp.clip(image + amount, 0, 255)
