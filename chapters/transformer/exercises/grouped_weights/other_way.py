"""Give each head its own copy of its group's keys. That is shorter, but the copies can take memory."""

import jax
import jax.numpy as jnp


def grouped_weights(queries, keys):
    repeated = jnp.repeat(keys, queries.shape[1] // keys.shape[1], axis=1)
    return jax.nn.softmax(jnp.einsum("qhd,khd->hqk", queries, repeated) / jnp.sqrt(queries.shape[2]))
