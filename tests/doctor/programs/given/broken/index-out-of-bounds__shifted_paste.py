"""A clip pasted near the end of a track silently starts earlier than requested."""

import jax
import jax.numpy as jnp
from jax import lax

SOURCE = "https://github.com/jax-ml/jax/issues/21392"
KIND = "index-out-of-bounds"
SILENT = True


def broken():
    @jax.jit
    def paste(track, clip, start):
        return lax.dynamic_update_slice(track, clip, (start,))  # <- here

    return paste, (jnp.zeros(6), jnp.array([1.0, 2.0, 3.0]), 4)


def fixed():
    @jax.jit
    def paste(track, clip, start):
        roomy = jnp.pad(track, (0, clip.size))
        return lax.dynamic_update_slice(roomy, clip, (start,))[: track.size]

    return paste, (jnp.zeros(6), jnp.array([1.0, 2.0, 3.0]), 4)
