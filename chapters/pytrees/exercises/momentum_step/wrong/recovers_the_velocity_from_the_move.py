"""NotFinite: `rate` is 0"""

import jax
import jax.numpy as jnp


def momentum_step(params, velocity, gradient, rate):
    moved = jax.tree.map(lambda p, v, g: p - rate * (0.9 * v + g), params, velocity, gradient)
    return moved, jax.tree.map(lambda old, new: jnp.subtract(old, new) / rate, params, moved)
