"""NotFinite: nothing but −∞"""

import jax
import jax.numpy as jnp


def padded_attention(queries, keys, values, real):
    queries, keys, values = (jnp.where(real[:, None], each, 0) for each in (queries, keys, values))
    mask = jnp.tri(len(real), dtype=bool) & real[:, None] & real
    return jax.nn.softmax(jnp.where(mask, queries @ keys.T / jnp.sqrt(keys.shape[1]), -jnp.inf)) @ values
