import jax.numpy as jnp
import numpy as np
from jax import jit

SILENT = True
KIND = "stale-capture"


def broken():
    w = np.ones(3, "f")

    @jit
    def f(x):
        return x @ w  # <- here

    def run(x):
        a = f(x)
        w[0] = 5
        return a, f(x)

    return run, (jnp.ones(3),)
