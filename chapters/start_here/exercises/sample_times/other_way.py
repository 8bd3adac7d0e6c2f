"""You will often see it as a decorator, with the argument given by position."""

import jax
import jax.numpy as jnp
from functools import partial


@partial(jax.jit, static_argnums=1)
def sample_times(duration, count):
    return jnp.linspace(0, duration, count)
