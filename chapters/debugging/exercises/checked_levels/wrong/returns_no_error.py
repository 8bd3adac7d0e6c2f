"""BrokenRule: the pair"""

import jax.numpy as jnp


def checked_levels(start, flows, brim):
    return None, start + jnp.cumsum(flows)
