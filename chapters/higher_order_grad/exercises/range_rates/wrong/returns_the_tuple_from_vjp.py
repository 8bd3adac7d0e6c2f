"""WrongType: one entry for each argument"""

import jax
import jax.numpy as jnp


def range_rates(path, t, microphones):
    distances = lambda t: jnp.linalg.norm(path(t) - microphones, axis=1)
    return jax.vjp(distances, t)[1](jnp.ones(len(microphones)))
