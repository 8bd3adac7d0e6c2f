"""WrongValues: use the groups in turn"""

import jax
import jax.numpy as jnp


def grouped_weights(queries, keys):
    tiled = jnp.tile(keys, (1, queries.shape[1] // keys.shape[1], 1))
    return jax.nn.softmax(jnp.einsum("qhd,khd->hqk", queries, tiled) / jnp.sqrt(queries.shape[2]))
