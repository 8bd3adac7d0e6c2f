"""Raised: Ask `is None`"""

import jax


def fill_missing(s, d):
    return jax.tree.map(lambda s, d: s or d, s, d, is_leaf=lambda n: n is None)
