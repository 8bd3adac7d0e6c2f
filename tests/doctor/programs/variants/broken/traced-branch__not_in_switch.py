"""A branch of a switch negates a traced flag with `not`."""

import jax.numpy as jnp
from jax import lax

KIND = "traced-branch"
SILENT = False


def broken():
    def press(button, lit):
        def toggle(lit):
            return not lit  # <- here

        return lax.switch(button, [lambda lit: lit, toggle, jnp.zeros_like], lit)

    return press, (jnp.int32(1), jnp.array(True))


def fixed():
    def press(button, lit):
        def toggle(lit):
            return jnp.logical_not(lit)

        return lax.switch(button, [lambda lit: lit, toggle, jnp.zeros_like], lit)

    return press, (jnp.int32(1), jnp.array(True))
