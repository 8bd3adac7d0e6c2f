"""WrongValues: start again from 0"""

import jax.numpy as jnp


def packed_inputs(documents):
    mask = jnp.tril((documents[:, None] == documents) & (documents >= 0))
    return mask | jnp.eye(len(documents), dtype=bool), jnp.arange(len(documents))
