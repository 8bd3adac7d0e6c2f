"""WrongValues: penalised twice"""

import jax.numpy as jnp


def penalise_repeats(logits, text, length, penalty):
    real = jnp.arange(len(text)) < length
    counts = jnp.zeros(len(logits)).at[text].add(real)
    return logits * jnp.where(logits > 0, 1 / penalty, penalty) ** counts
