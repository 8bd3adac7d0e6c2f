"""NotFinite: before it is multiplied"""

import jax
import jax.numpy as jnp


def padded_attention(queries, keys, values, real):
    mask = jnp.tri(len(real), dtype=bool) & real[:, None] & real
    weights = jax.nn.softmax(queries @ keys.T / jnp.sqrt(keys.shape[1]), where=mask)
    return weights @ jnp.where(real[:, None], values, 0)
