"""Raised: is a leaf?"""

import jax


def fill_missing(s, d):
    return jax.tree.map(lambda s, d: d if s is None else s, s, d)
