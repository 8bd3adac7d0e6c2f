import jax.numpy as jnp

SILENT = True
KIND = "precision-loss"


def broken():
    def totals(litres, districts):
        return jnp.zeros(2, int).at[districts].add(litres)  # <- here

    return totals, (jnp.full(4, 10**9), jnp.array([0, 0, 0, 1]))
