"""BrokenRule: above `brim`"""

import jax
import jax.numpy as jnp
from jax.experimental import checkify


@checkify.checkify
def checked_levels(start, flows, brim):
    def advance(before, item):
        hour, flow = item
        level = before + flow
        checkify.check(level >= 0, "bad level in hour {hour}", hour=hour)
        return level, level

    return jax.lax.scan(advance, start, (jnp.arange(len(flows)), flows))[1]
