"""Write the surprise for one token, and map it. With `where=`, `mean` does the counting for you."""

import jax
import jax.numpy as jnp


def padded_perplexity(logits, tokens, length):
    def surprise(row, token):
        return jax.nn.logsumexp(row) - row[token]

    surprises = jax.vmap(surprise)(logits[:-1], tokens[1:])
    return jnp.exp(surprises.mean(where=jnp.arange(1, len(tokens)) < length))
