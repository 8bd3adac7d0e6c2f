"""WrongValues: still sorted"""

import jax
import jax.numpy as jnp


def top_p_probabilities(logits, p):
    ordered = jnp.sort(logits, descending=True)
    shares = jax.nn.softmax(ordered)
    before = jnp.cumsum(shares) - shares
    smallest = jnp.where(before < p, ordered, jnp.inf).min()
    return jax.nn.softmax(ordered, where=ordered >= smallest)
