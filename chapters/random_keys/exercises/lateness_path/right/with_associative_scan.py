import jax
from jax import random as r


def lateness_path(key, shares):
    join = lambda a, b: (a[0] * b[0], b[0] * a[1] + b[1])
    return jax.lax.associative_scan(join, (shares, r.normal(key, shares.shape)))[1]
