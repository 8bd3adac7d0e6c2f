"""BrokenRule: no longer jitted"""

import jax.numpy as jnp


def sample_times(duration, count):
    return jnp.linspace(0, duration, count)
