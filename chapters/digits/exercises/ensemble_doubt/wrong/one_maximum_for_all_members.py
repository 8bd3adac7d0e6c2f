"""NotFinite: exp(1000) overflows"""

import jax
import jax.numpy as jnp


def ensemble_doubt(network, team, examples):
    entropy = lambda p: jax.scipy.special.entr(p).sum(-1)
    logits = jax.vmap(jax.vmap(network, (None, 0)), (0, None))(team, examples)
    weights = jnp.exp(logits - logits.max(axis=(0, 2), keepdims=True))
    each = weights / weights.sum(-1, keepdims=True)
    return entropy(each.mean(0)) - entropy(each).mean(0)
