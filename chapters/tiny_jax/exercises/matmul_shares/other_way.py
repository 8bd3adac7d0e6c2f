"""A matrix product is a broadcast, a `mul` and a sum, so the engine can transpose it, at the price of an
(…, n, k, m) array.
"""

from jaxbook.chapters import tiny_jax as tiny


def matmul_shares(weight, x, y):
    _, backwards = tiny.vjp(lambda x, y: (x.reshape(*x.shape, 1) * y).sum(axis=-2), x, y)
    return backwards(weight)
