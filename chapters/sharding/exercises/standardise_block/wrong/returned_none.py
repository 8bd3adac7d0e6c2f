"""BrokenRule: returned None"""

import jax


def standardise_block(b):
    jax.lax.pmean(b, "batch")
