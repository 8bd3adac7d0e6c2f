"""BrokenRule: expected an integer"""

import jax
import numpy as np


def least_traffic(fn, x):
    leaves = jax.tree.leaves((x, jax.eval_shape(fn, x)))
    return sum(np.prod(leaf.shape) * leaf.dtype.itemsize for leaf in leaves)
