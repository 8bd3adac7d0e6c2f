"""Raised: without running anything"""

import jax


def size(tree):
    return sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(tree))


def least_traffic(fn, x):
    return size((x, fn(x)))
