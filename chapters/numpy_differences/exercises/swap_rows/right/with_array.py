import jax.numpy as jnp


def swap_rows(m, i, j):
    return m.at[jnp.array([i, j])].set(m[jnp.array([j, i])])
