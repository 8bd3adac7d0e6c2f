"""WrongValues: its own row"""

import jax
import jax.numpy as jnp


def padded_perplexity(logits, tokens, length):
    rows = jnp.arange(len(tokens))
    surprises = -jax.nn.log_softmax(logits)[rows, tokens]
    total = jnp.where(rows < length, surprises, 0).sum()
    return jnp.exp(total / length)
