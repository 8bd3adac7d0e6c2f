"""WrongValues: one more document"""

import jax.numpy as jnp


def packed_inputs(documents):
    mask = jnp.tril(documents[:, None] == documents)
    return mask, mask.sum(axis=1) - 1
