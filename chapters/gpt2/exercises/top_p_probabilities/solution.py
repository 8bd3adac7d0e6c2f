"""A token is needed if those before it have not reached `p`, so the likeliest is always kept. Comparing
with the smallest logit that is kept gives the mask in the original order, with no need to undo the sort.
"""

import jax
import jax.numpy as jnp


def top_p_probabilities(logits, p):
    ordered = jnp.sort(logits, descending=True)
    shares = jax.nn.softmax(ordered)
    before = jnp.cumsum(shares) - shares
    smallest = jnp.where(before < p, ordered, jnp.inf).min()
    return jax.nn.softmax(logits, where=logits >= smallest)
