"""WrongValues: equals the threshold"""

from jax.experimental.sparse import BCOO


def drop_small(a, t):
    return BCOO((a.data * (abs(a.data) > t), a.indices), shape=a.shape)
