"""WrongValues: very large"""

import jax
import jax.numpy as jnp


def lowest_point(levels):
    def visit(best, item):
        lowest, when = best
        hour, level = item
        return (jnp.minimum(level, lowest), jnp.where(level < lowest, hour, when)), None

    return jax.lax.scan(visit, (1e9, 0), (jnp.arange(len(levels)), levels))[0]
