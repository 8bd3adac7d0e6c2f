from jax import jit

SILENT = True
KIND = "stale-capture"


def broken():
    s = {"lr": 1.0}

    @jit
    def f(x):
        return x * s["lr"]  # <- here

    f(1.0)
    s["lr"] = 2.0
    return f, (1.0,)
