"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def range_rates(path, t, microphones):
    distances = lambda t: jnp.sqrt(jnp.sum((path(t) - microphones) ** 2, axis=1) + 1e-12)
    return jax.jvp(distances, (t,), (1.0,))[1]
