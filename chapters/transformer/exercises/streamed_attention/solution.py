"""The carry is the exact attention over the keys so far, and its log Z. Each chunk makes Z larger, so the old
result's share shrinks. No exp has an argument above 0, so none can overflow.
"""

import jax
import jax.numpy as jnp


def streamed_attention(queries, load, chunks):
    def add_chunk(carry, i):
        (result, old), (keys, values) = carry, load(i)
        scores = queries @ keys.T / jnp.sqrt(queries.shape[1])
        new = jnp.logaddexp(old, jax.nn.logsumexp(scores, axis=1, keepdims=True))
        return (result * jnp.exp(old - new) + jnp.exp(scores - new) @ values, new), None

    start = jnp.zeros_like(queries), jnp.full_like(queries[:, :1], -jnp.inf)
    (result, _), _ = jax.lax.scan(add_chunk, start, jnp.arange(chunks))
    return result
