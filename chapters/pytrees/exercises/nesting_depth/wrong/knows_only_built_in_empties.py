"""WrongValues: no children"""

import jax


def _empty(x):
    return x is None or (isinstance(x, (list, tuple, dict)) and len(x) == 0)


def nesting_depth(tree):
    pairs, _ = jax.tree_util.tree_flatten_with_path(tree, is_leaf=_empty)
    return max((len(path) + _empty(leaf) for path, leaf in pairs), default=1)
