"""WrongValues: padding's tokens"""

import jax.numpy as jnp


def penalise_repeats(logits, text, length, penalty):
    counts = jnp.zeros(len(logits)).at[text].add(1)
    lowered = jnp.where(logits > 0, logits / penalty, logits * penalty)
    return jnp.where(counts > 0, lowered, logits)
