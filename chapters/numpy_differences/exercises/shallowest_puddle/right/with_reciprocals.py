import jax.numpy as jnp


def shallowest_puddle(w):
    return 1 / jnp.where(w > 0, 1 / w, 0).max()
