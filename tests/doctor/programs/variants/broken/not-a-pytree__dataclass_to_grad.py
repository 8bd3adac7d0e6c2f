"""Parameters kept in an unregistered dataclass are passed to value_and_grad."""

import dataclasses

import jax
import jax.numpy as jnp

KIND = "not-a-pytree"
SILENT = False


def broken():
    @dataclasses.dataclass
    class Line:
        slope: float
        offset: float

    def loss(line, x):
        return jnp.mean((line.slope * x + line.offset - 1) ** 2)

    def assess(x):
        return jax.value_and_grad(loss)(Line(0.5, 0.1), x)  # <- here

    return assess, (jnp.arange(3.0),)


def fixed():
    @jax.tree_util.register_dataclass
    @dataclasses.dataclass
    class Line:
        slope: float
        offset: float

    def loss(line, x):
        return jnp.mean((line.slope * x + line.offset - 1) ** 2)

    def assess(x):
        return jax.value_and_grad(loss)(Line(0.5, 0.1), x)

    return assess, (jnp.arange(3.0),)
