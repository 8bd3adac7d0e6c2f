"""Make a 2 × 2 rotation matrix for each position t and pair p, and let `einsum` apply them all."""

import jax.numpy as jnp


def rotary_positions(xs, positions):
    count, heads, size = xs.shape
    angles = jnp.outer(positions, 10_000 ** (-2 * jnp.arange(size // 2) / size))
    cos, sin = jnp.cos(angles), jnp.sin(angles)
    rotations = jnp.array([[cos, -sin], [sin, cos]])
    return jnp.einsum("ijtp,thpj->thpi", rotations, xs.reshape(count, heads, -1, 2)).reshape(xs.shape)
