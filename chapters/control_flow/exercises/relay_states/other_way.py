"""No loop: the state was set by the latest reading outside the band, so look that one up."""

import jax
import jax.numpy as jnp


def relay_states(readings, low, high):
    decides = (readings < low) | (readings > high)
    latest = jax.lax.cummax(jnp.where(decides, jnp.arange(len(readings)), 0))
    return readings[latest] < low
