"""A settings object passed as a static argument is changed in place, so jit reuses the old trace."""

import dataclasses
from functools import partial

import jax
import jax.numpy as jnp

KIND = "stale-capture"
SILENT = True


def broken():
    @dataclasses.dataclass(eq=False)
    class World:
        gravity: float

    @partial(jax.jit, static_argnames="world")
    def fall(t, world):
        return 0.5 * world.gravity * t**2  # <- here

    def earth_and_moon(t):
        world = World(9.81)
        earth = fall(t, world)
        world.gravity = 1.62
        return earth, fall(t, world)

    return earth_and_moon, (jnp.arange(3.0),)


def fixed():
    @dataclasses.dataclass(frozen=True)
    class World:
        gravity: float

    @partial(jax.jit, static_argnames="world")
    def fall(t, world):
        return 0.5 * world.gravity * t**2

    def earth_and_moon(t):
        world = World(9.81)
        earth = fall(t, world)
        world = dataclasses.replace(world, gravity=1.62)
        return earth, fall(t, world)

    return earth_and_moon, (jnp.arange(3.0),)
