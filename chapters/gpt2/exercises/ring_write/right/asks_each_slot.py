import jax.numpy as jnp


def ring_write(cache, new, start):
    row = (jnp.arange(len(cache)) - start) % len(cache)
    return jnp.where((row < len(new))[:, None], new[row], cache)
