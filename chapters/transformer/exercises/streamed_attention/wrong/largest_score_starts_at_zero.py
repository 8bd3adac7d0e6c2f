"""NotFinite: every score is below −100"""

import jax
import jax.numpy as jnp


def streamed_attention(queries, load, chunks):
    def add(i, carry):
        (mixed, total, old), (keys, values) = carry, load(i)
        scores = queries @ keys.T / jnp.sqrt(queries.shape[1])
        top = jnp.maximum(old, scores.max(axis=1, keepdims=True))
        exps, shrink = jnp.exp(scores - top), jnp.exp(old - top)
        return mixed * shrink + exps @ values, total * shrink + exps.sum(axis=1, keepdims=True), top

    zeros = jnp.zeros_like(queries[:, :1])
    mixed, total, _ = jax.lax.fori_loop(0, chunks, add, (jnp.zeros_like(queries), zeros, zeros))
    return mixed / total
