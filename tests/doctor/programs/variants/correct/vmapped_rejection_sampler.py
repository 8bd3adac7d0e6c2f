"""Lanes of a vmapped rejection sampler stop at different times and keep their keys."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    def tail(key):
        def again(state):
            key, sub = jax.random.split(state[0])
            return key, jax.random.normal(sub)

        return lax.while_loop(lambda s: s[1] < 1.0, again, (key, jnp.float32(0)))[1]

    return jax.vmap(tail), (jax.random.split(jax.random.PRNGKey(2), 4),)
