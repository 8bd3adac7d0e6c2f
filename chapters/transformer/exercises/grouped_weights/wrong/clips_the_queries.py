"""WrongValues: `queries` is huge"""

import jax
import jax.numpy as jnp


def grouped_weights(queries, keys):
    queries = jnp.clip(queries, -1000, 1000)
    count, heads, size = queries.shape
    grouped = queries.reshape(count, keys.shape[1], -1, size)
    scores = jnp.einsum("qgnd,kgd->gnqk", grouped, keys) / jnp.sqrt(size)
    return jax.nn.softmax(scores).reshape(heads, count, len(keys))
