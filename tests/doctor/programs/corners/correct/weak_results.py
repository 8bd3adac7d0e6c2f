import jax.numpy as jnp
from jax import jit, lax


def fixed():
    def f(x):
        return (
            lax.scan(lambda c, _: (c, 1.0), 1, length=2),
            jit(lambda: 1.0)() * jnp.ones(2, "float16"),
            lax.scan(lambda c, x: (c, x), 0, jnp.zeros((0, 2))),
        )

    return f, (1.0,)
