"""A graph layer passes its BCOO adjacency matrix to jnp.dot."""

import jax
import jax.numpy as jnp
from jax.experimental.sparse import BCOO

KIND = "sparse-misuse"
SILENT = False


def broken():
    def loss(w, adjacency, features):
        mixed = jnp.dot(adjacency, features)  # <- here
        return jnp.sum((mixed @ w) ** 2)

    return jax.grad(loss), (jnp.ones(2), BCOO.fromdense(jnp.eye(3, k=1)), jnp.ones((3, 2)))


def fixed():
    def loss(w, adjacency, features):
        mixed = adjacency @ features
        return jnp.sum((mixed @ w) ** 2)

    return jax.grad(loss), (jnp.ones(2), BCOO.fromdense(jnp.eye(3, k=1)), jnp.ones((3, 2)))
