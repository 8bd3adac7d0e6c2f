"""An activation function is passed to the branches of a cond as an operand."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "not-a-pytree"
SILENT = False


def broken():
    def gate(on, x):
        return lax.cond(on, lambda f, x: f(x), lambda f, x: x, jax.nn.relu, x)  # <- here

    return jax.jit(gate), (True, jnp.array([-1.0, 2.0]))


def fixed():
    def gate(on, x):
        return lax.cond(on, jax.nn.relu, lambda x: x, x)

    return jax.jit(gate), (True, jnp.array([-1.0, 2.0]))
