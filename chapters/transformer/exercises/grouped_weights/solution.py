"""The reshape splits the heads into a group g and a place n within it. The keys have no letter n, so all the
heads of a group share them, and nothing is copied.
"""

import jax
import jax.numpy as jnp


def grouped_weights(queries, keys):
    count, heads, size = queries.shape
    grouped = queries.reshape(count, keys.shape[1], -1, size)
    scores = jnp.einsum("qgnd,kgd->gnqk", grouped, keys) / jnp.sqrt(size)
    return jax.nn.softmax(scores).reshape(heads, count, len(keys))
