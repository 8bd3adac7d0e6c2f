"""WrongValues: leaves the relay as it was"""

import jax
import jax.numpy as jnp


def relay_states(readings, low, high):
    middle, reach = (low + high) / 2, (high - low) / 2

    def step(on, reading):
        on = jnp.where(jnp.abs(reading - middle) > reach, reading < middle, on)
        return on, on

    return jax.lax.scan(step, False, readings)[1]
