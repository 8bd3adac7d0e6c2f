"""WrongValues: position"""

import jax.numpy as jnp


def brighten(image, amount):
    level = jnp.clip(image / 255 + amount / 255, 0, 1)
    return (255 * level).astype(jnp.uint8)
