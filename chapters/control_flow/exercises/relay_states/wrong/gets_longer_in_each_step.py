"""Raised: gets longer in each step"""

import jax
import jax.numpy as jnp


def relay_states(readings, low, high):
    def step(states, reading):
        return jnp.append(states, (reading < low) | (states[-1] & (reading <= high))), None

    return jax.lax.scan(step, jnp.array([False]), readings)[0][1:]
