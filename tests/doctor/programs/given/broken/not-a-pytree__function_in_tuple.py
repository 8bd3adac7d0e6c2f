"""A named tuple that holds a function among its arrays cannot be passed to jit."""

from typing import NamedTuple

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/953"
KIND = "not-a-pytree"
SILENT = False


def broken():
    class Layer(NamedTuple):
        weight: jax.Array
        squash: object

    @jax.jit
    def forward(layer, x):
        return layer.squash(layer.weight @ x)

    def predict(x):
        return forward(Layer(jnp.eye(2), jnp.tanh), x)  # <- here

    return predict, (jnp.ones(2),)


def fixed():
    class Layer(NamedTuple):
        weight: jax.Array
        squash: object

    @jax.jit
    def forward(layer, x):
        return layer.squash(layer.weight @ x)

    def predict(x):
        return forward(Layer(jnp.eye(2), jax.tree_util.Partial(jnp.tanh)), x)

    return predict, (jnp.ones(2),)
