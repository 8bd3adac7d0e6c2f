"""Work out what becomes of each of the 256 levels, and use the pixels as indices."""

import jax.numpy as jnp


def brighten(image, amount):
    new_levels = jnp.clip(jnp.arange(256) + amount, 0, 255).astype(jnp.uint8)
    return new_levels[image]
