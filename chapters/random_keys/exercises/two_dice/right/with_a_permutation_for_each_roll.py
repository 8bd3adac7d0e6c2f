import jax
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return jax.vmap(lambda k: r.permutation(k, 6)[0] + 1)(r.split(key, 2 * n)).reshape(2, n)
