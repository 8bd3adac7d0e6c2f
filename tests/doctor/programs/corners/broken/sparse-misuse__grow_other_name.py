import jax.numpy as jnp
from jax.experimental import sparse

SILENT = True
KIND = "sparse-misuse"


def broken():
    def f(m):
        for _i in range(5):
            n = m + m  # <- here
            m = n * 0.5
        return m

    return f, (sparse.BCOO.fromdense(jnp.eye(3)),)
