"""A filter walks over two long arrays together under jit."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "unrolled-loop"
SILENT = True


def broken():
    class Filter:
        def run(self, gains, inputs):
            level = 0.0
            for gain, value in zip(gains, inputs, strict=True):  # <- here
                level = level + gain * (value - level)
            return level

    return jax.jit(Filter().run), (jnp.full(150, 0.1), jnp.linspace(0, 1, 150))


def fixed():
    class Filter:
        def run(self, gains, inputs):
            return lax.scan(lambda level, p: (level + p[0] * (p[1] - level), None), 0.0, (gains, inputs))[0]

    return jax.jit(Filter().run), (jnp.full(150, 0.1), jnp.linspace(0, 1, 150))
