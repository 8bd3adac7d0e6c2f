"""Differentiate only the path, and take the part of the velocity along each line of sight."""

import jax
import jax.numpy as jnp


def range_rates(path, t, microphones):
    position, velocity = jax.jvp(path, (t,), (1.0,))
    offsets = position - microphones
    return offsets @ velocity / jnp.linalg.norm(offsets, axis=1)
