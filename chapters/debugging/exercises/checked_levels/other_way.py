"""Check all the levels at once. `argmin` finds the first False."""

import jax.numpy as jnp
from jax.experimental import checkify


@checkify.checkify
def checked_levels(start, flows, brim):
    levels = start + jnp.cumsum(flows)
    good = (levels >= 0) & (levels <= brim)
    checkify.check(good.all(), "bad level in hour {hour}", hour=good.argmin())
    return levels
