"""A replay buffer wraps its write position."""

import jax.numpy as jnp
from jax import lax


def fixed():
    def record(values):
        def push(state, value):
            buffer, n = state
            return (buffer.at[n % len(buffer)].set(value), n + 1), buffer[(n - 1) % len(buffer)]

        return lax.scan(push, (jnp.zeros(4), 0), values)

    return record, (jnp.arange(11.0),)
