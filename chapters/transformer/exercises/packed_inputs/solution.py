"""The mask is a small causal triangle for each document. A token at position p of its document sees p + 1
tokens, so the positions come from the mask.
"""

import jax.numpy as jnp


def packed_inputs(documents):
    together = (documents[:, None] == documents[None, :]) & (documents >= 0)
    mask = jnp.tril(together) | jnp.eye(len(documents), dtype=bool)
    return mask, mask.sum(axis=1) - 1
