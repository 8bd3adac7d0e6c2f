"""An identical lambda rebuilt for each call never hits the jit cache as a static argument."""

from functools import partial

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/google-deepmind/optax/issues/353"
KIND = "recompilation"
SILENT = True


def broken():
    @partial(jax.jit, static_argnames="curve")
    def develop(photo, curve):
        return jnp.clip(curve(photo), 0, 1)

    def develop_roll(photos):
        prints = []
        for photo in photos:
            prints.append(develop(photo, curve=lambda p: p**0.5))  # <- here
        return prints

    return develop_roll, ([jnp.full(3, n / 8) for n in range(8)],)


def fixed():
    @partial(jax.jit, static_argnames="curve")
    def develop(photo, curve):
        return jnp.clip(curve(photo), 0, 1)

    def brighten(p):
        return p**0.5

    def develop_roll(photos):
        return [develop(photo, curve=brighten) for photo in photos]

    return develop_roll, ([jnp.full(3, n / 8) for n in range(8)],)
