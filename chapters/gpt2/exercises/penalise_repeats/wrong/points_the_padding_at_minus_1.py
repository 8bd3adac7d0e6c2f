"""WrongValues: position = (5,)"""

import jax.numpy as jnp


def penalise_repeats(logits, text, length, penalty):
    real = jnp.arange(len(text)) < length
    counts = jnp.zeros(len(logits)).at[jnp.where(real, text, -1)].add(1)
    lowered = jnp.where(logits > 0, logits / penalty, logits * penalty)
    return jnp.where(counts > 0, lowered, logits)
