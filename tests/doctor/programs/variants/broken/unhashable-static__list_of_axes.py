"""A list of axes is passed where jit expects a hashable static value."""

from functools import partial

import jax
import jax.numpy as jnp

KIND = "unhashable-static"
SILENT = False


def broken():
    @partial(jax.jit, static_argnums=1)
    def pool(images, axes):
        return images.mean(tuple(axes))

    def channel_means(images):
        return pool(images, [1, 2])  # <- here

    return channel_means, (jnp.ones((2, 3, 3, 2)),)


def fixed():
    @partial(jax.jit, static_argnums=1)
    def pool(images, axes):
        return images.mean(tuple(axes))

    def channel_means(images):
        return pool(images, (1, 2))

    return channel_means, (jnp.ones((2, 3, 3, 2)),)
