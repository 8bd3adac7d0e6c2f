"""Decorating a method with jit makes self a traced argument."""

from functools import partial

import jax
import jax.numpy as jnp

KIND = "not-a-pytree"
SILENT = False


def broken():
    class Spring:
        stiffness = 4.0

        @jax.jit  # <- here
        def force(self, stretch):
            return -self.stiffness * stretch

    return Spring().force, (jnp.arange(3.0),)


def fixed():
    class Spring:
        stiffness = 4.0

        @partial(jax.jit, static_argnums=0)
        def force(self, stretch):
            return -self.stiffness * stretch

    return Spring().force, (jnp.arange(3.0),)
