"""The carry came back in the wrong order. The types were only the symptom: make the hours floats, and the
error goes while the bug stays.
"""

import jax
import jax.numpy as jnp


def lowest_point(levels):
    def visit(best, item):
        lowest, when = best
        hour, level = item
        lower = level < lowest
        return (jnp.where(lower, level, lowest), jnp.where(lower, hour, when)), None

    hours = jnp.arange(len(levels))
    best, _ = jax.lax.scan(visit, (levels[0], hours[0]), (hours, levels))
    return best
