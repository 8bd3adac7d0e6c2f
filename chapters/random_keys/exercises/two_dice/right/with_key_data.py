from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return r.randint(r.key_data(key), (2, n), 1, 7)
