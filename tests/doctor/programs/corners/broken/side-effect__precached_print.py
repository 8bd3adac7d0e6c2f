from jax import jit

SILENT = True
KIND = "side-effect"


def broken():
    @jit
    def f(x):
        print("x", x)  # <- here
        return x

    f(1.0)
    return f, (1.0,)
