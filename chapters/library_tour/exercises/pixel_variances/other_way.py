"""Mask the pictures of one label, and map over the labels. It does `count` times the work."""

import jax
import jax.numpy as jnp


def pixel_variances(images, labels, count):
    def for_one(label):
        return jnp.var(images, axis=0, where=(labels == label)[:, None, None])

    return jax.vmap(for_one)(jnp.arange(count))
