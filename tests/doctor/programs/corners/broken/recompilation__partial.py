import functools

from jax import jit

SILENT = True
KIND = "recompilation"


def broken():
    def g(x, k):
        return x * k

    def f(x):
        for k in range(8):
            h = jit(functools.partial(g, k=k))  # <- here
            x = h(x)
        return x

    return f, (1.0,)
