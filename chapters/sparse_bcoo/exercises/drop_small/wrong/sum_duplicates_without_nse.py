"""Raised: jit = True"""

from jax.experimental.sparse import BCOO


def drop_small(a, t):
    return BCOO((a.data * (abs(a.data) >= t), a.indices), shape=a.shape).sum_duplicates()
