import jax.numpy as jnp
from jax import jit

SILENT = True
KIND = "unrolled-loop"


def broken():
    def step(x):
        for _ in range(2):
            x = jnp.sin(x)
        return x

    @jit
    def f(x):
        i = 0
        while i < 80:  # <- here
            x = step(x)
            i += 1
        return x

    return f, (1.0,)
