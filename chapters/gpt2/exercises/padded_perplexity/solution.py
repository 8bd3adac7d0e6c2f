"""Row i is paired with token i + 1, so `length` tokens give `length - 1` surprises. `log_softmax` stays
accurate where a probability would round to 0, and `jnp.where` discards the padding even if it is NaN.
"""

import jax
import jax.numpy as jnp


def padded_perplexity(logits, tokens, length):
    rows = jnp.arange(len(tokens) - 1)
    surprises = -jax.nn.log_softmax(logits)[rows, tokens[1:]]
    total = jnp.where(rows < length - 1, surprises, 0).sum()
    return jnp.exp(total / (length - 1))
