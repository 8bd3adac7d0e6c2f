"""The angles have shape (t, 1, d / 2), so the heads share them. The first pair turns quickly, and tells
neighbours apart. The last turns slowly, and tells distant positions apart.
"""

import jax.numpy as jnp


def rotary_positions(xs, positions):
    size = xs.shape[-1]
    angles = positions[:, None, None] / 10_000 ** (jnp.arange(0, size, 2) / size)
    a, b, cos, sin = xs[..., 0::2], xs[..., 1::2], jnp.cos(angles), jnp.sin(angles)
    return jnp.stack([a * cos - b * sin, a * sin + b * cos], axis=-1).reshape(xs.shape)
