import jax.numpy as jnp


def swap_rows(m, i, j):
    rows = jnp.arange(len(m))[:, None]
    return jnp.where(rows == i, m[j], jnp.where(rows == j, m[i], m))
