"""WrongValues: how many surprises"""

import jax
import jax.numpy as jnp


def padded_perplexity(logits, tokens, length):
    rows = jnp.arange(len(tokens) - 1)
    surprises = -jax.nn.log_softmax(logits)[rows, tokens[1:]]
    total = jnp.where(rows < length - 1, surprises, 0).sum()
    return jnp.exp(total / length)
