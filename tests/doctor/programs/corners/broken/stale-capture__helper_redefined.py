from jax import jit

SILENT = True
KIND = "stale-capture"


def broken():
    def g(x):
        return x + 1

    @jit
    def f(x):
        return g(x)  # <- here

    def run(x):
        nonlocal g
        a = f(x)

        def g(x):
            return x + 2

        return a, f(x)

    return run, (1.0,)
