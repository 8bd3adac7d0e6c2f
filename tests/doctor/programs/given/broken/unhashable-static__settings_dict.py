"""A dictionary of settings cannot be marked static."""

import dataclasses
from functools import partial

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/google/flax/issues/587"
KIND = "unhashable-static"
SILENT = False


def broken():
    @partial(jax.jit, static_argnames="settings")  # <- here
    def thumbnail(photo, settings):
        return photo[:: settings["stride"], :: settings["stride"]]

    return thumbnail, (jnp.ones((4, 4)), {"stride": 2})


def fixed():
    @dataclasses.dataclass(frozen=True)
    class Settings:
        stride: int

    @partial(jax.jit, static_argnames="settings")
    def thumbnail(photo, settings):
        return photo[:: settings.stride, :: settings.stride]

    return thumbnail, (jnp.ones((4, 4)), Settings(2))
