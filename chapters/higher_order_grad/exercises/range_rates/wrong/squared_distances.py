"""WrongValues: squared distances"""

import jax
import jax.numpy as jnp


def range_rates(path, t, microphones):
    distances = lambda t: jnp.linalg.norm(path(t) - microphones, axis=1)
    return jax.jacfwd(lambda t: distances(t) ** 2)(t)
