"""NotFinite: Multiplying by a mask"""

import jax
import jax.numpy as jnp


def padded_perplexity(logits, tokens, length):
    rows = jnp.arange(len(tokens) - 1)
    surprises = -jax.nn.log_softmax(logits)[rows, tokens[1:]]
    total = ((rows < length - 1) * surprises).sum()
    return jnp.exp(total / (length - 1))
