import jax
import jax.numpy as jnp


def streamed_attention(queries, load, chunks):
    def scores(i):
        return queries @ load(i)[0].T * queries.shape[1] ** -0.5

    def add(i, sums):
        exps = jnp.exp(scores(i) - top)
        return sums[0] + exps @ load(i)[1], sums[1] + exps.sum(axis=1, keepdims=True)

    top = jax.lax.map(lambda i: scores(i).max(axis=1, keepdims=True), jnp.arange(chunks)).max(axis=0)
    mixed, total = jax.lax.fori_loop(0, chunks, add, (jnp.zeros_like(queries), jnp.zeros_like(top)))
    return mixed / total
