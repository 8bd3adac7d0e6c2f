"""Swap two row numbers, and read the rows in that order."""

import jax.numpy as jnp


def swap_rows(matrix, i, j):
    order = jnp.arange(len(matrix)).at[i].set(j).at[j].set(i)
    return matrix[order]
