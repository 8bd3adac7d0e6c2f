"""WrongValues: plain mean of the chunks"""

import jax
import jax.numpy as jnp


def streamed_attention(queries, load, chunks):
    def one_chunk(i):
        keys, values = load(i)
        return jax.nn.softmax(queries @ keys.T / jnp.sqrt(queries.shape[1])) @ values

    return jax.lax.map(one_chunk, jnp.arange(chunks)).mean(axis=0)
