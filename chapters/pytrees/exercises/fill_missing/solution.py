"""With `None` as a leaf, `saved` is a prefix of `defaults`. So `default` may be a whole layer, and
returning it grafts that layer into the result.
"""

import jax


def fill_missing(saved, defaults):
    def choose(old, default):
        return default if old is None else old

    return jax.tree.map(choose, saved, defaults, is_leaf=lambda node: node is None)
