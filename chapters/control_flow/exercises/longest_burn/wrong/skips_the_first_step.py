"""WrongValues: returned = 0
wanted = 1
"""

import jax
import jax.numpy as jnp


def longest_burn(burning):
    def step(current, on):
        current = jnp.where(on, current + 1, 0)
        return current, current

    return jax.lax.scan(step, burning[0].astype(int), burning[1:])[1].max(initial=0)
