"""Finished lanes of a vmapped while_loop rest one past the end of the array without using it."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    def sum_from(x, start):
        return lax.while_loop(lambda s: s[0] < x.size, lambda s: (s[0] + 1, s[1] + x[s[0]]), (start, 0.0))[1]

    return jax.vmap(sum_from, (None, 0)), (jnp.arange(5.0), jnp.array([0, 3, 4]))
