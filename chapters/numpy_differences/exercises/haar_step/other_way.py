"""When every entry changes, you can build the result and update nothing."""

import jax.numpy as jnp


def haar_step(signal):
    a, b = signal.reshape(-1, 2).T
    return jnp.stack([(a + b) / 2, b - a], axis=1).ravel()
