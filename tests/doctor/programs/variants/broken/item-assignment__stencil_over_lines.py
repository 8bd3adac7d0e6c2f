"""A NumPy-style stencil written over several lines assigns to the interior of a grid in a scan."""

import jax.numpy as jnp
from jax import lax

KIND = "item-assignment"
SILENT = False


def broken():
    def relax(plate, _):
        plate[1:-1, 1:-1] = jnp.mean(  # <- here
            jnp.stack([plate[:-2, 1:-1], plate[2:, 1:-1], plate[1:-1, :-2], plate[1:-1, 2:]]),
            axis=0,
        )
        return plate, None

    def settle(plate):
        return lax.scan(relax, plate, length=5)[0]

    return settle, (jnp.zeros((4, 4)).at[0].set(100.0),)


def fixed():
    def relax(plate, _):
        inner = jnp.mean(
            jnp.stack([plate[:-2, 1:-1], plate[2:, 1:-1], plate[1:-1, :-2], plate[1:-1, 2:]]),
            axis=0,
        )
        return plate.at[1:-1, 1:-1].set(inner), None

    def settle(plate):
        return lax.scan(relax, plate, length=5)[0]

    return settle, (jnp.zeros((4, 4)).at[0].set(100.0),)
