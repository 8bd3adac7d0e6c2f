"""A set of layer names is passed as a static argument."""

import functools

import jax
import jax.numpy as jnp

KIND = "unhashable-static"
SILENT = False


def broken():
    @functools.partial(jax.jit, static_argnames=["frozen"])
    def decay(params, frozen):
        return {name: w if name in frozen else 0.9 * w for name, w in params.items()}

    def tune(params):
        return decay(params, frozen={"embed"})  # <- here

    return tune, ({"embed": jnp.ones(2), "head": jnp.ones(2)},)


def fixed():
    @functools.partial(jax.jit, static_argnames=["frozen"])
    def decay(params, frozen):
        return {name: w if name in frozen else 0.9 * w for name, w in params.items()}

    def tune(params):
        return decay(params, frozen=frozenset({"embed"}))

    return tune, ({"embed": jnp.ones(2), "head": jnp.ones(2)},)
