import jax.numpy as jnp


def brighten(i, a):
    return jnp.clip(1.0 * i + a, 0, 255).astype(i.dtype)
