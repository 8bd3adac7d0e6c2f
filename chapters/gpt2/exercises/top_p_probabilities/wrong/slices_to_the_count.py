"""Raised: cannot set a shape"""

import jax
import jax.numpy as jnp


def top_p_probabilities(logits, p):
    ordered = jnp.sort(logits, descending=True)
    shares = jax.nn.softmax(ordered)
    before = jnp.cumsum(shares) - shares
    smallest = ordered[before < p].min()
    return jax.nn.softmax(logits, where=logits >= smallest)
