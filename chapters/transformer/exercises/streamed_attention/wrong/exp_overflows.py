"""NotFinite: infinite in float32"""

import jax
import jax.numpy as jnp


def streamed_attention(queries, load, chunks):
    def one_chunk(i):
        keys, values = load(i)
        exps = jnp.exp(queries @ keys.T / jnp.sqrt(queries.shape[1]))
        return exps @ values, exps.sum(axis=1, keepdims=True)

    mixed, totals = jax.lax.map(one_chunk, jnp.arange(chunks))
    return mixed.sum(axis=0) / totals.sum(axis=0)
