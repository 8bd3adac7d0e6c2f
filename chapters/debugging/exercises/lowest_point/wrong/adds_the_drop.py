"""WrongValues: far above"""

import jax
import jax.numpy as jnp


def lowest_point(levels):
    def visit(best, item):
        lowest, when = best
        hour, level = item
        lower = level < lowest
        return (lowest + jnp.minimum(level - lowest, 0), jnp.where(lower, hour, when)), None

    hours = jnp.arange(len(levels))
    best, _ = jax.lax.scan(visit, (levels[0], hours[0]), (hours, levels))
    return best
