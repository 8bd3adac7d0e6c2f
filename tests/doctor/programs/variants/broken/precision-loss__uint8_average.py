"""Adding two byte images wraps round before they are averaged."""

import jax
import jax.numpy as jnp

KIND = "precision-loss"
SILENT = True


def broken():
    def blend(a, b):
        return (a + b) / 2  # <- here

    frames = jnp.array([[200, 30], [180, 250]], jnp.uint8)
    return jax.jit(jax.vmap(blend)), (frames, frames[::-1])


def fixed():
    def blend(a, b):
        return (a.astype(jnp.float32) + b) / 2

    frames = jnp.array([[200, 30], [180, 250]], jnp.uint8)
    return jax.jit(jax.vmap(blend)), (frames, frames[::-1])
