"""BrokenRule: entry [0, 1000] and entry [1, 0]"""

import jax
import jax.numpy as jnp


def simulate_grid(simulate, key, means, slacks):
    def cell(i, j):
        return simulate(jax.random.fold_in(key, 1000 * i + j), means[i], slacks[j])

    row = jax.vmap(cell, in_axes=(None, 0))
    return jax.vmap(row, in_axes=(0, None))(jnp.arange(len(means)), jnp.arange(len(slacks)))
