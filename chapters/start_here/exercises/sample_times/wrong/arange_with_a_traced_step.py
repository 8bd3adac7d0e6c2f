"""Raised: ConcretizationTypeError"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames="count")
def sample_times(duration, count):
    step = duration / (count - 1)
    return jnp.arange(0, duration + step / 2, step)
