"""WrongValues: just below 1"""

import jax
import jax.numpy as jnp


def top_p_probabilities(logits, p):
    order = jnp.argsort(-logits)
    ranked = jax.nn.softmax(logits)[order]
    keep = jnp.arange(len(logits)) <= jnp.argmax(jnp.cumsum(ranked) >= p)
    return jax.nn.softmax(logits, where=jnp.zeros(len(logits), bool).at[order].set(keep))
