"""WrongShape: one index"""

import jax.numpy as jnp


def lookup_or(table, indices, default):
    matches = indices[:, None] == jnp.arange(len(table))
    found = jnp.take_along_axis(table[None], matches.argmax(axis=1, keepdims=True), axis=1)
    return jnp.where(matches.any(axis=1, keepdims=True), found, default).squeeze()
