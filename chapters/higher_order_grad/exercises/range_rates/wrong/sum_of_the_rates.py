"""WrongShape: sum of the rates"""

import jax
import jax.numpy as jnp


def range_rates(path, t, microphones):
    distances = lambda t: jnp.linalg.norm(path(t) - microphones, axis=1)
    return jax.grad(lambda t: distances(t).sum())(t)
