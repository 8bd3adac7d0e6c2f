"""An FNV hash relies on unsigned 32-bit multiplication wrapping round."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    @jax.jit
    def fnv(data):
        def mix(h, byte):
            return (h ^ byte.astype(jnp.uint32)) * jnp.uint32(16777619), None

        h = lax.scan(mix, jnp.uint32(2166136261), data)[0]
        return h ^ (h >> 16)

    return fnv, (jnp.array([106, 97, 120, 33], jnp.uint8),)
