"""Each real slot adds 1 to its token's count, and each slot of padding adds 0, wherever it points. With `set`
in place of `add`, the padding could overwrite what a real slot had written.
"""

import jax.numpy as jnp


def penalise_repeats(logits, text, length, penalty):
    real = jnp.arange(len(text)) < length
    counts = jnp.zeros(len(logits)).at[text].add(real)
    lowered = jnp.where(logits > 0, logits / penalty, logits * penalty)
    return jnp.where(counts > 0, lowered, logits)
