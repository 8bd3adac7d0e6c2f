"""WrongValues: more likely"""

import jax.numpy as jnp


def penalise_repeats(logits, text, length, penalty):
    real = jnp.arange(len(text)) < length
    counts = jnp.zeros(len(logits)).at[text].add(real)
    lowered = logits / penalty
    return jnp.where(counts > 0, lowered, logits)
