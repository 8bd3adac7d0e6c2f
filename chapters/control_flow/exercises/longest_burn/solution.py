"""The carry holds all that the past can tell the future. Updating `best` in every step means that a run
needs no False to close it.
"""

import jax
import jax.numpy as jnp


def longest_burn(burning):
    def step(i, carry):
        current, best = carry
        current = jnp.where(burning[i], current + 1, 0)
        return current, jnp.maximum(best, current)

    _, best = jax.lax.fori_loop(0, len(burning), step, (0, 0))
    return best
