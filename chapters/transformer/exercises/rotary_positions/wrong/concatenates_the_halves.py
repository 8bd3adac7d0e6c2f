"""WrongValues: every a comes before every b"""

import jax.numpy as jnp


def rotary_positions(xs, positions):
    angles = positions[:, None, None] / 10_000 ** (jnp.arange(0, xs.shape[-1], 2) / xs.shape[-1])
    a, b, cos, sin = xs[..., 0::2], xs[..., 1::2], jnp.cos(angles), jnp.sin(angles)
    return jnp.concatenate([a * cos - b * sin, a * sin + b * cos], axis=-1)
