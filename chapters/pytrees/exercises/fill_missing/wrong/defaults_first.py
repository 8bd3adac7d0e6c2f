"""Raised: stop early"""

import jax


def fill_missing(s, d):
    return jax.tree.map(lambda d, s: d if s is None else s, d, s)
