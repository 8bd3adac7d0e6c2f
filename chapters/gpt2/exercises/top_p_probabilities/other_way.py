"""Count the running sums that are below `p`, which gives the rank of the last token to keep. `argsort` of an
order gives each token's rank.
"""

import jax
import jax.numpy as jnp


def top_p_probabilities(logits, p):
    shares = jax.nn.softmax(logits)
    order = jnp.argsort(logits, descending=True)
    last = jnp.sum(jnp.cumsum(shares[order]) < p)
    kept = jnp.where(jnp.argsort(order) <= last, shares, 0)
    return kept / kept.sum()
