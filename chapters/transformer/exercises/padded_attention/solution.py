"""The mask decides who sees whom, but it cannot remove a NaN, from the result or from the gradient. So the
padding is replaced first. `where=` then gives a weight of 0 throughout the rows that see nothing.
"""

import jax
import jax.numpy as jnp


def padded_attention(queries, keys, values, real):
    queries, keys, values = (jnp.where(real[:, None], each, 0) for each in (queries, keys, values))
    mask = jnp.tri(len(real), dtype=bool) & real[:, None] & real[None, :]
    scores = jnp.einsum("qd,kd->qk", queries, keys) / jnp.sqrt(queries.shape[1])
    return jax.nn.softmax(scores, where=mask) @ values
