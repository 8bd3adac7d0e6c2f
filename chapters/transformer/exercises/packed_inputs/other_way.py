"""Find where each token's document starts, with a running maximum. The positions then need no t × t table."""

import jax
import jax.numpy as jnp


def packed_inputs(documents):
    index = jnp.arange(len(documents))
    is_first = (documents != jnp.roll(documents, 1)) | (documents == -1)
    starts = jax.lax.cummax(jnp.where(is_first, index, 0))
    return (starts[:, None] <= index) & (index <= index[:, None]), index - starts
