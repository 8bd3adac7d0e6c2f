"""`eval_shape` traces `fn` and stops there. A tuple of two pytrees is a pytree, so one sum covers both.
Divide by the bytes a second that a copy achieves, and you have the floor of a job that needs all of its
input.
"""

import jax


def least_traffic(fn, x):
    leaves = jax.tree.leaves((x, jax.eval_shape(fn, x)))
    return sum(leaf.size * leaf.dtype.itemsize for leaf in leaves)
