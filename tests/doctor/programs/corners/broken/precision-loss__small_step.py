import jax.numpy as jnp

SILENT = True
KIND = "precision-loss"


def broken():
    def f(x):
        x = jnp.array(x, dtype=jnp.float64)  # <- here
        return (jnp.sin(x + 1e-9) - jnp.sin(x)) / 1e-9

    return f, (1.0,)
