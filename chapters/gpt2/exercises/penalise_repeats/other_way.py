"""Point the padding past the end, where a write is dropped. A repeated token writes the same number each
time, so the order of the writes does not matter.
"""

import jax.numpy as jnp


def penalise_repeats(logits, text, length, penalty):
    tokens = jnp.where(jnp.arange(len(text)) < length, text, len(logits))
    old = logits[tokens]
    return logits.at[tokens].set(jnp.minimum(old / penalty, old * penalty), mode="drop")
