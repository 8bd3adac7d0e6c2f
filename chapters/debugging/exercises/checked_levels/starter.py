import jax
from jax.experimental import checkify


def checked_levels(start, flows, brim):
    def advance(level, flow):
        level = level + flow
        return level, level

    return jax.lax.scan(advance, start, flows)[1]
