"""The number of attention heads is traced and used in a reshape."""

import functools

import jax
import jax.numpy as jnp

KIND = "traced-shape"
SILENT = False


def broken():
    def split_heads(x, config):
        return x.reshape(len(x), config["heads"], -1)  # <- here

    def attend(x, config):
        return jax.nn.softmax(split_heads(x, config)).sum(1)

    return jax.jit(attend), (jnp.ones((3, 8)), {"heads": 2})


def fixed():
    def split_heads(x, config):
        return x.reshape(len(x), config["heads"], -1)

    def attend(x, config):
        return jax.nn.softmax(split_heads(x, config)).sum(1)

    return jax.jit(functools.partial(attend, config={"heads": 2})), (jnp.ones((3, 8)),)
