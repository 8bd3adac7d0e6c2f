"""Both branches of a vmapped cond name the same key, but each lane takes only one."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    def draw(key, heavy):
        return lax.cond(heavy, jax.random.laplace, jax.random.normal, key)

    return jax.vmap(draw), (jax.random.split(jax.random.key(0), 4), jnp.array([True, False, False, True]))
