"""WrongValues: the padding attends to them too"""

import jax
import jax.numpy as jnp


def padded_attention(queries, keys, values, real):
    mask = jnp.tri(len(real), dtype=bool) & real
    return jax.nn.softmax(queries @ keys.T / jnp.sqrt(keys.shape[1]), where=mask) @ values
