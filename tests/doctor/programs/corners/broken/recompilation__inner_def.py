from jax import jit

SILENT = True
KIND = "recompilation"


def broken():
    def step(x):
        @jit  # <- here
        def g(x):
            return x * 2

        return g(x)

    return lambda x: [step(x) for _ in range(6)], (1.0,)
