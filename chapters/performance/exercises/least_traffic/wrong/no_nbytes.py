"""Raised: no `.nbytes`"""

import jax


def least_traffic(fn, x):
    return x.nbytes + jax.eval_shape(fn, x).nbytes
