"""WrongValues: rows are empty"""

import jax.numpy as jnp


def packed_inputs(documents):
    mask = jnp.tril((documents[:, None] == documents) & (documents >= 0))
    return mask, jnp.maximum(mask.sum(axis=1) - 1, 0)
