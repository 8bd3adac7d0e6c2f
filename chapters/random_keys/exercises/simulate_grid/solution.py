"""A mean is shared along a row and a slack down a column, but the key is mapped at both levels."""

import jax


def simulate_grid(simulate, key, means, slacks):
    keys = jax.random.split(key, (len(means), len(slacks)))
    row = jax.vmap(simulate, in_axes=(0, None, 0))
    return jax.vmap(row, in_axes=(0, 0, None))(keys, means, slacks)
