import jax.numpy as jnp


def brighten(image, amount):
    return jnp.round(255 * jnp.clip(image / 255 + amount / 255, 0, 1)).astype(jnp.uint8)
