"""It is also each member's mean log ratio to the pool. Logarithms stay finite, so 0 needs no care."""

import jax
import jax.numpy as jnp


def ensemble_doubt(network, team, examples):
    logits = jax.vmap(jax.vmap(network, (None, 0)), (0, None))(team, examples)
    own = jax.nn.log_softmax(logits)
    pooled = jax.nn.logsumexp(own, axis=0) - jnp.log(len(own))
    return jnp.sum(jnp.exp(own) * (own - pooled), axis=-1).mean(axis=0)
