"""Give each row one key, and let the row split it among its cells."""

import jax


def simulate_grid(simulate, key, means, slacks):
    def row(row_key, mean):
        keys = jax.random.split(row_key, len(slacks))
        return jax.vmap(simulate, in_axes=(0, None, 0))(keys, mean, slacks)

    return jax.vmap(row)(jax.random.split(key, len(means)), means)
