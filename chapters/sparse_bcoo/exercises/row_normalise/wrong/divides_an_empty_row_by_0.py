"""NotFinite: not 0 / 0"""

from jax.experimental.sparse import BCOO


def row_normalise(a):
    return BCOO.fromdense(a.todense() / a.todense().sum(1, keepdims=True), nse=6)
