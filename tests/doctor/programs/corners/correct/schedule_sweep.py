import functools

from jax import jit


def fixed():
    @functools.partial(jit, static_argnums=1)
    def g(x, n):
        return x**n

    return lambda x: [g(x, n) for n in (1, 2, 3) * 5], (1.0,)
