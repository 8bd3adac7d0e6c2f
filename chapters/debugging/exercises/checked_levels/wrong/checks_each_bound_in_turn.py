"""BrokenRule: a later one is above"""

import jax.numpy as jnp
from jax.experimental import checkify


@checkify.checkify
def checked_levels(start, flows, brim):
    levels = start + jnp.cumsum(flows)
    for good in (levels <= brim, levels >= 0):
        checkify.check(good.all(), "bad level in hour {hour}", hour=good.argmin())
    return levels
