"""WrongValues: last run missed"""

import jax
import jax.numpy as jnp


def longest_burn(burning):
    def step(i, carry):
        current, best = carry
        grown = jnp.where(burning[i], current + 1, 0)
        return grown, jnp.where(burning[i], best, jnp.maximum(best, current))

    current, best = jax.lax.fori_loop(0, len(burning), step, (0, 0))
    return best
