from jax import jit

SILENT = True
KIND = "side-effect"


def broken():
    log = []

    @jit
    def f(x):
        log.append("called")  # <- here
        return x

    return lambda: [f(1.0), f(1.0), log], ()
