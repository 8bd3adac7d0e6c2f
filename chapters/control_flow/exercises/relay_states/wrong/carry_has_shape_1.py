"""WrongShape: a plain `False`"""

import jax
import jax.numpy as jnp


def relay_states(readings, low, high):
    def step(on, reading):
        new = (reading < low) | (on & (reading <= high))
        return new, new

    return jax.lax.scan(step, jnp.array([False]), readings)[1]
