"""BrokenRule: very first hour"""

import jax.numpy as jnp
from jax.experimental import checkify


@checkify.checkify
def checked_levels(start, flows, brim):
    levels = start + jnp.cumsum(flows)
    hour = jnp.argmin((levels >= 0) & (levels <= brim))
    checkify.check(hour == 0, "bad level in hour {hour}", hour=hour)
    return levels
