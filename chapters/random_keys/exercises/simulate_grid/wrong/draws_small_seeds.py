"""BrokenRule: draw a seed for each cell"""

import jax


def simulate_grid(simulate, key, means, slacks):
    seeds = jax.random.randint(key, (len(means), len(slacks)), 0, 1_000_000)

    def cell(seed, mean, slack):
        return simulate(jax.random.key(seed), mean, slack)

    row = jax.vmap(cell, in_axes=(0, None, 0))
    return jax.vmap(row, in_axes=(0, 0, None))(seeds, means, slacks)
