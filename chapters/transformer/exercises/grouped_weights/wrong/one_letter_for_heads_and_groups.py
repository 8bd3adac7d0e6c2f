"""Raised: axes of one length"""

import jax
import jax.numpy as jnp


def grouped_weights(queries, keys):
    return jax.nn.softmax(jnp.einsum("qhd,khd->hqk", queries, keys) / jnp.sqrt(queries.shape[2]))
