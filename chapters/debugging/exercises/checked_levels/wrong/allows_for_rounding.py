"""BrokenRule: only just below 0"""

import jax.numpy as jnp
from jax.experimental import checkify


@checkify.checkify
def checked_levels(start, flows, brim):
    levels = start + jnp.cumsum(flows)
    good = (levels >= -1e-6) & (levels <= brim + 1e-6)
    checkify.check(good.all(), "bad level in hour {hour}", hour=good.argmin())
    return levels
