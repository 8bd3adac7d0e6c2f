"""A factory builds jitted functions inside a loop but keeps them in a table."""

import jax
import jax.numpy as jnp


def fixed():
    compiled = {}

    def power(n):
        if n not in compiled:
            compiled[n] = jax.jit(lambda x: x**n)
        return compiled[n]

    return lambda x: [power(2 + i % 2)(x) for i in range(20)], (jnp.arange(3.0),)
