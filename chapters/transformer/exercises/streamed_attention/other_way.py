"""Keep every chunk's result and log Z, and combine them at the end, as the lesson did for two. That is
simpler, but its memory still grows with the number of chunks.
"""

import jax
import jax.numpy as jnp


def streamed_attention(queries, load, chunks):
    def one_chunk(i):
        keys, values = load(i)
        scores = queries @ keys.T / jnp.sqrt(queries.shape[1])
        return jax.nn.softmax(scores) @ values, jax.nn.logsumexp(scores, axis=1)

    results, log_totals = jax.lax.map(one_chunk, jnp.arange(chunks))
    return jnp.einsum("cq,cqd->qd", jax.nn.softmax(log_totals, axis=0), results)
