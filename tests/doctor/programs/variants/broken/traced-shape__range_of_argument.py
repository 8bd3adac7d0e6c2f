"""A jitted function passes a traced count to range."""

from functools import partial

import jax
import jax.numpy as jnp

KIND = "traced-shape"
SILENT = False


def broken():
    @jax.jit
    def blur(signal, passes):
        for _ in range(passes):  # <- here
            signal = 0.5 * (signal + jnp.roll(signal, 1))
        return signal

    return blur, (jnp.arange(5.0), 3)


def fixed():
    @partial(jax.jit, static_argnames="passes")
    def blur(signal, passes):
        for _ in range(passes):
            signal = 0.5 * (signal + jnp.roll(signal, 1))
        return signal

    return blur, (jnp.arange(5.0), 3)
