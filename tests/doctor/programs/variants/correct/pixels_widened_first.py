"""Bytes are widened before they are added, and narrowed after clipping."""

import jax
import jax.numpy as jnp
import numpy as np


def fixed():
    @jax.jit
    def overlay(a, b):
        total = a.astype(jnp.int32) + b
        return jnp.clip(total, 0, 255).astype(jnp.uint8)

    return overlay, (np.array([200, 10], "uint8"), np.array([100, 20], "uint8"))
