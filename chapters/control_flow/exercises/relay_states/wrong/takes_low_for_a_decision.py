"""WrongValues: equals `low` or `high`"""

import jax
import jax.numpy as jnp


def relay_states(readings, low, high):
    decides = (readings <= low) | (readings > high)
    latest = jax.lax.cummax(jnp.where(decides, jnp.arange(len(readings)), 0))
    return readings[latest] < low
