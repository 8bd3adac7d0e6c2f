from jax import jit

SILENT = True
KIND = "side-effect"


def broken():
    n = 0

    @jit
    def f(x):
        nonlocal n
        n += 1  # <- here
        return x * n

    return lambda: [f(1.0), f(1.0)], ()
