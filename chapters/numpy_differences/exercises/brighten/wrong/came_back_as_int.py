"""BrokenRule: came back as int"""

import jax.numpy as jnp


def brighten(image, amount):
    return jnp.clip(image.astype(int) + amount, 0, 255)
