"""A model holds a mask of integers beside its weights."""

import jax
import jax.numpy as jnp

KIND = "grad-integer-input"
SILENT = False


def broken():
    from typing import NamedTuple

    class Pruned(NamedTuple):
        weights: jax.Array
        mask: jax.Array

    def output(model, x):
        return (model.weights * model.mask) @ x

    def sensitivity(model, x):
        return jax.jacrev(output)(model, x).weights  # <- here

    return sensitivity, (Pruned(jnp.ones((2, 2)), jnp.eye(2, dtype=int)), jnp.ones(2))


def fixed():
    from typing import NamedTuple

    class Pruned(NamedTuple):
        weights: jax.Array
        mask: jax.Array

    def output(model, x):
        return (model.weights * model.mask) @ x

    def sensitivity(model, x):
        return jax.jacrev(lambda w: output(model._replace(weights=w), x))(model.weights)

    return sensitivity, (Pruned(jnp.ones((2, 2)), jnp.eye(2, dtype=int)), jnp.ones(2))
