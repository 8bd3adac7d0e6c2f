"""WrongValues: `gradient` holds zeros"""

import jax
import jax.numpy as jnp


def momentum_step(params, velocity, gradient, rate):
    velocity = jax.tree.map(lambda v, g: jnp.where(g == 0, v, 0.9 * v + g), velocity, gradient)
    return jax.tree.map(lambda p, v: p - rate * v, params, velocity), velocity
