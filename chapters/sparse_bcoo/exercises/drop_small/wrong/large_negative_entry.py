"""WrongValues: large negative entry"""

from jax.experimental.sparse import BCOO


def drop_small(a, t):
    return BCOO((a.data * (a.data >= t), a.indices), shape=a.shape)
