import jax.numpy as jnp

SILENT = True
KIND = "precision-loss"


def broken():
    def nudge(x):
        wide = x.astype("float64")  # <- here
        return (wide + 1e-9) - wide

    return nudge, (jnp.ones(2),)
