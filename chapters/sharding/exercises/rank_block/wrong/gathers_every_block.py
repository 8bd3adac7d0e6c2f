"""BrokenRule: a collective carries 800"""

import jax


def rank_block(b):
    return (jax.lax.all_gather(b, "batch", tiled=True) < b[:, None]).sum(1)
