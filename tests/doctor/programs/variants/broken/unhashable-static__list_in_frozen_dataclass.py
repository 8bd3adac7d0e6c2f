"""A frozen dataclass used as a static argument holds a list."""

import dataclasses
from functools import partial

import jax
import jax.numpy as jnp

KIND = "unhashable-static"
SILENT = False


def broken():
    @dataclasses.dataclass(frozen=True)
    class Pyramid:
        strides: object

    @partial(jax.jit, static_argnums=0)
    def levels(pyramid, x):
        return [x[::s] for s in pyramid.strides]

    def encode(x):
        return levels(Pyramid(strides=[1, 2, 4]), x)  # <- here

    return encode, (jnp.arange(8.0),)


def fixed():
    @dataclasses.dataclass(frozen=True)
    class Pyramid:
        strides: object

    @partial(jax.jit, static_argnums=0)
    def levels(pyramid, x):
        return [x[::s] for s in pyramid.strides]

    def encode(x):
        return levels(Pyramid(strides=(1, 2, 4)), x)

    return encode, (jnp.arange(8.0),)
