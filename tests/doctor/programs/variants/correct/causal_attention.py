"""Attention masks with minus infinity and differentiates cleanly."""

import jax
import jax.numpy as jnp


def fixed():
    def attend(w, x):
        scores = x @ w @ x.T
        scores = jnp.where(jnp.tril(jnp.ones_like(scores, bool)), scores, -jnp.inf)
        return jnp.sum((jax.nn.softmax(scores) @ x) ** 2) + jax.nn.logsumexp(scores, axis=1).sum()

    return jax.jit(jax.value_and_grad(attend)), (0.1 * jnp.eye(2), jnp.arange(8.0).reshape(4, 2))
