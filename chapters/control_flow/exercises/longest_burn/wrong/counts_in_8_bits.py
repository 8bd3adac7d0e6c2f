"""WrongValues: 8-bit"""

import jax
import jax.numpy as jnp


def longest_burn(burning):
    def step(i, carry):
        current, best = carry
        grown = jnp.where(burning[i], current + 1, 0)
        return grown, jnp.maximum(best, grown)

    current, best = jax.lax.fori_loop(0, len(burning), step, (jnp.uint8(0),) * 2)
    return best
