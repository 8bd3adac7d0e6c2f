"""Raised: name the axis"""

import jax


def standardise_block(b):
    return b - jax.lax.pmean(b.mean(0), "i")
