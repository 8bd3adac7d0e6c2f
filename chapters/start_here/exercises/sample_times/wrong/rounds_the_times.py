"""WrongValues: very small"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames="count")
def sample_times(duration, count):
    return jnp.linspace(0, duration, count).round(6)
