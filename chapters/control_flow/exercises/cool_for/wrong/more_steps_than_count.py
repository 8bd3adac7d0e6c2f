"""WrongValues: one step too many"""

import jax
import jax.numpy as jnp


def cool_for(start, outsides, count, rate):
    def step(i, inside):
        return inside + rate * jnp.where(i <= count, outsides[i] - inside, 0)

    return jax.lax.fori_loop(0, len(outsides), step, start)
