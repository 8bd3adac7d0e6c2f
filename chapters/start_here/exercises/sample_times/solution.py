"""`count` is a shape, so each count needs a program of its own. `duration` is only a value, so one program
serves every duration.
"""

import jax
import jax.numpy as jnp


def sample_times(duration, count):
    return jnp.linspace(0, duration, count)


sample_times = jax.jit(sample_times, static_argnames="count")
