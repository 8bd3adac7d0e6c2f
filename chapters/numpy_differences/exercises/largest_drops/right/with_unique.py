import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    order = jnp.argsort(-volumes, stable=True)
    hit, first = jnp.unique(cells[order], return_index=True, size=len(cells), fill_value=n)
    return jnp.full(n, -1).at[hit].set(order[first], mode="drop", wrap_negative_indices=False)
