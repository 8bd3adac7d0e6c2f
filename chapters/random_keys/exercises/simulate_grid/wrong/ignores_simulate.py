"""BrokenRule: passed in this call"""

import jax


def simulate_grid(simulate, key, means, slacks):
    return means[:, None] * jax.random.exponential(key, (len(means), len(slacks))) - slacks
