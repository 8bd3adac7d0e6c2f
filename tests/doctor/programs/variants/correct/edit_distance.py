"""A dynamic programme in nested loops keeps every index in range."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    @jax.jit
    def distance(a, b):
        def row(above, letter):
            def cell(j, new):
                swap = above[j - 1] + (letter != b[j - 1])
                return new.at[j].set(jnp.minimum(swap, jnp.minimum(new[j - 1], above[j]) + 1))

            return lax.fori_loop(1, len(b) + 1, cell, above.at[0].add(1)), None

        return lax.scan(row, jnp.arange(len(b) + 1), a)[0][-1]

    return distance, (jnp.array([1, 2, 3, 4]), jnp.array([1, 3, 4]))
