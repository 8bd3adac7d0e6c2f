import numpy as np
from jax import jit

SILENT = True
KIND = "precision-loss"


def broken():
    @jit
    def f(t):
        return t[1:] - t[:-1]  # <- here

    return f, (1.7e9 + np.arange(4.0),)
