"""Only the outputs of a scan are wanted, so its final buffer and last update go unused."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    @jax.jit
    def delay(signal):
        def tick(state, x):
            i, ring = state
            return ((i + 1) % 3, ring.at[i].set(x)), ring[i]

        _, delayed = lax.scan(tick, (0, jnp.zeros(3)), signal)
        return delayed

    return delay, (jnp.arange(1.0, 8.0),)
