import jax.numpy as jnp
import numpy as np

SILENT = True
KIND = "precision-loss"


def broken():
    t = 1.7e9 + np.arange(4.0)

    def f():
        x = jnp.asarray(t)  # <- here
        return x - x[0]

    return f, ()
