import jax
import jax.numpy as jnp


def ring_write(cache, new, start):
    ...
