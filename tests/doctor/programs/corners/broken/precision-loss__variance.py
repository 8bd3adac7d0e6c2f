import jax.numpy as jnp
import numpy as np

SILENT = True
KIND = "precision-loss"


def broken():
    def f(x):
        x = jnp.asarray(x)  # <- here
        return (x**2).mean() - x.mean() ** 2

    return f, (1e4 + np.arange(5.0) / 10,)
