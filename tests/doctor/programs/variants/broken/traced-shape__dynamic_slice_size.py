"""A scan gives dynamic_slice a traced size, although only the start may be traced."""

import jax.numpy as jnp
from jax import lax

KIND = "traced-shape"
SILENT = False


def broken():
    def best_so_far(scores):
        def look_back(_, t):
            seen = lax.dynamic_slice(scores, (0,), (t + 1,))  # <- here
            return None, seen.max()

        return lax.scan(look_back, None, jnp.arange(scores.size))[1]

    return best_so_far, (jnp.array([2.0, 1.0, 5.0, 3.0]),)


def fixed():
    def best_so_far(scores):
        def look_back(_, t):
            seen = jnp.where(jnp.arange(scores.size) <= t, scores, -jnp.inf)
            return None, seen.max()

        return lax.scan(look_back, None, jnp.arange(scores.size))[1]

    return best_so_far, (jnp.array([2.0, 1.0, 5.0, 3.0]),)
