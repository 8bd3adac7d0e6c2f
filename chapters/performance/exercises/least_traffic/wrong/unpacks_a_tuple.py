"""Raised: `x` is one tuple"""

import jax


def least_traffic(fn, x):
    args = x if isinstance(x, tuple) else (x,)
    leaves = jax.tree.leaves((x, jax.eval_shape(fn, *args)))
    return sum(leaf.size * leaf.dtype.itemsize for leaf in leaves)
