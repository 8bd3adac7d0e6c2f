"""LargeIntermediate: Neither all the keys"""

import jax
import jax.numpy as jnp


def streamed_attention(queries, load, chunks):
    keys, values = (each.reshape(-1, queries.shape[1]) for each in jax.vmap(load)(jnp.arange(chunks)))
    return jax.nn.softmax(queries @ keys.T / jnp.sqrt(queries.shape[1])) @ values
