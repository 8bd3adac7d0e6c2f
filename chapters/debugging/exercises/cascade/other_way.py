"""Each column of a matrix takes water from one pond and gives the same to the next."""

import jax
import jax.numpy as jnp


def cascade(start, rains, brims, limit):
    moves = jnp.eye(len(start), k=-1) - jnp.eye(len(start))

    def hour(levels, rain):
        levels = levels + rain + moves @ jnp.clip(levels - brims, 0, limit)
        return levels, levels

    return jax.lax.scan(hour, start, rains)[1]
