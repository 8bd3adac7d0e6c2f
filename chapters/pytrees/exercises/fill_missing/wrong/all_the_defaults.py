"""WrongValues: all the defaults"""

import jax


def fill_missing(s, d):
    return jax.tree.map(lambda s, d: d, s, d, is_leaf=lambda n: n is None)
