"""WrongValues: registered"""

import jax


def count(tree):
    if isinstance(tree, dict):
        tree = list(tree.values())
    if isinstance(tree, list | tuple):
        return sum(map(count, tree))
    return tree.size * tree.dtype.itemsize if hasattr(tree, "dtype") else 0


def least_traffic(fn, x):
    return count(x) + count(jax.eval_shape(fn, x))
