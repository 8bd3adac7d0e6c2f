"""Switching a global settings dictionary to evaluation does not reach a jitted function."""

from functools import partial

import jax
import jax.numpy as jnp

KIND = "stale-capture"
SILENT = True

CONFIG = {"training": True}


def broken():
    @jax.jit
    def forward(x):
        if CONFIG["training"]:  # <- here
            return x - x.mean()
        return x - 0.5

    def train_then_test(x):
        CONFIG["training"] = True
        seen = forward(x)
        CONFIG["training"] = False
        return seen, forward(x)

    return train_then_test, (jnp.arange(4.0),)


def fixed():
    @partial(jax.jit, static_argnames="training")
    def forward(x, training):
        if training:
            return x - x.mean()
        return x - 0.5

    def train_then_test(x):
        return forward(x, True), forward(x, False)

    return train_then_test, (jnp.arange(4.0),)
