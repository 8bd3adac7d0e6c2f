"""WrongValues: far from 0"""

import jax
import jax.numpy as jnp


def top_p_probabilities(logits, p):
    ordered = jnp.sort(logits, descending=True)
    shares = jnp.exp(ordered) / jnp.exp(ordered).sum()
    before = jnp.cumsum(shares) - shares
    smallest = jnp.where(before < p, ordered, jnp.inf).min()
    return jax.nn.softmax(logits, where=logits >= smallest)
