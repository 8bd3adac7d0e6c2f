"""LargeIntermediate: as indices"""

import jax.numpy as jnp


def penalise_repeats(logits, text, length, penalty):
    real = jnp.arange(len(text)) < length
    counts = ((text == jnp.arange(len(logits))[:, None]) & real).sum(axis=1)
    lowered = jnp.where(logits > 0, logits / penalty, logits * penalty)
    return jnp.where(counts > 0, lowered, logits)
