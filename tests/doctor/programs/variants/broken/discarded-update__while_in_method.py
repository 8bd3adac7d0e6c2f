"""A method runs a while_loop to drain a tank but never stores the final level."""

import jax.numpy as jnp
from jax import lax

KIND = "discarded-update"
SILENT = True


def broken():
    class Tank:
        def __init__(self, level):
            self.level = level

        def drain(self, floor):
            lax.while_loop(  # <- here
                lambda level: level > floor,
                lambda level: 0.8 * level,
                self.level,
            )

    def overnight(level):
        tank = Tank(level)
        tank.drain(1.0)
        return tank.level

    return overnight, (jnp.float32(9),)


def fixed():
    class Tank:
        def __init__(self, level):
            self.level = level

        def drain(self, floor):
            self.level = lax.while_loop(
                lambda level: level > floor,
                lambda level: 0.8 * level,
                self.level,
            )

    def overnight(level):
        tank = Tank(level)
        tank.drain(1.0)
        return tank.level

    return overnight, (jnp.float32(9),)
