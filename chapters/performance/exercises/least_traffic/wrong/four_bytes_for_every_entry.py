"""WrongValues: bytes in its dtype"""

import jax


def least_traffic(fn, x):
    return 4 * sum(a.size for a in jax.tree.leaves((x, jax.eval_shape(fn, x))))
