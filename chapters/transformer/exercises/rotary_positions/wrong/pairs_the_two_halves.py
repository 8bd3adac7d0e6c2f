"""WrongValues: neighbours are paired"""

import jax.numpy as jnp


def rotary_positions(xs, positions):
    angles = positions[:, None, None] / 10_000 ** (jnp.arange(0, xs.shape[-1], 2) / xs.shape[-1])
    (a, b), cos, sin = jnp.split(xs, 2, axis=-1), jnp.cos(angles), jnp.sin(angles)
    return jnp.concatenate([a * cos - b * sin, a * sin + b * cos], axis=-1)
