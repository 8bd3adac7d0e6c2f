"""The error travels in the loop's carry, and keeps the first failure. The check says what is good, so NaN,
for which every comparison is false, fails it with no test of its own.
"""

import jax
import jax.numpy as jnp
from jax.experimental import checkify


def checked_levels(start, flows, brim):
    def advance(level, item):
        hour, flow = item
        level = level + flow
        checkify.check((level >= 0) & (level <= brim), "bad level in hour {hour}", hour=hour)
        return level, level

    def run():
        return jax.lax.scan(advance, start, (jnp.arange(len(flows)), flows))[1]

    return checkify.checkify(run)()
