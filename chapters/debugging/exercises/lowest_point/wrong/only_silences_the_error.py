"""WrongValues: follow its carry"""

import jax
import jax.numpy as jnp


def lowest_point(levels):
    def visit(best, item):
        lowest, when = best
        hour, level = item
        lower = level < lowest
        return (jnp.where(lower, hour, when), jnp.where(lower, level, lowest)), None

    hours = jnp.arange(len(levels), dtype=float)
    return jax.lax.scan(visit, (levels[0], hours[0]), (hours, levels))[0]
