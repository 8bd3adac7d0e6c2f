"""WrongValues: all near 1000"""

import jax
import jax.numpy as jnp


def ensemble_doubt(network, team, examples):
    entropy = lambda p: jax.scipy.special.entr(p).sum(-1)
    logits = jax.vmap(jax.vmap(network, (None, 0)), (0, None))(team, examples)
    each = jax.nn.softmax(jnp.clip(logits, -50, 50))
    return entropy(each.mean(0)) - entropy(each).mean(0)
