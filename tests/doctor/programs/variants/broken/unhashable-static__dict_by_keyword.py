"""A driver passes a dictionary of options to a static keyword in a call that spans several lines."""

from functools import partial

import jax
import jax.numpy as jnp

KIND = "unhashable-static"
SILENT = False


def broken():
    @partial(jax.jit, static_argnames=("options",))
    def smooth(x, options):
        width = dict(options)["width"]
        return jnp.convolve(x, jnp.ones(width) / width, mode=dict(options)["mode"])

    def report(x):
        return smooth(  # <- here
            x - x.mean(),
            options={"width": 3, "mode": "same"},
        )

    return report, (jnp.arange(6.0),)


def fixed():
    @partial(jax.jit, static_argnames=("options",))
    def smooth(x, options):
        width = dict(options)["width"]
        return jnp.convolve(x, jnp.ones(width) / width, mode=dict(options)["mode"])

    def report(x):
        return smooth(
            x - x.mean(),
            options=(("width", 3), ("mode", "same")),
        )

    return report, (jnp.arange(6.0),)
