"""Two short nested loops in a jitted method unroll into 196 copies of their body."""

from functools import partial

import jax
import jax.numpy as jnp

KIND = "unrolled-loop"
SILENT = True


def broken():
    class Chain:
        @partial(jax.jit, static_argnums=0)
        def energy(self, x):
            total = 0.0
            for i in range(len(x)):  # <- here
                for j in range(len(x)):
                    total += jnp.exp(x[i] - x[j])
            return total

    return Chain().energy, (jnp.linspace(0, 1, 14),)


def fixed():
    class Chain:
        @partial(jax.jit, static_argnums=0)
        def energy(self, x):
            return jnp.exp(x[:, None] - x).sum()

    return Chain().energy, (jnp.linspace(0, 1, 14),)
