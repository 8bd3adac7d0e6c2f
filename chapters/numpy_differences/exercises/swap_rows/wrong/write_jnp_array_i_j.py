"""Raised: write `[jnp.array([i, j])]`"""


def swap_rows(m, i, j):
    return m.at[[i, j]].set(m[[j, i]])
