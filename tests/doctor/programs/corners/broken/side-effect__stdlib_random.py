import random

from jax import jit

SILENT = True
KIND = "side-effect"


def broken():
    @jit
    def f(x):
        return x + random.random()  # <- here

    return f, (1.0,)
