"""WrongValues: swapped"""

import jax.numpy as jnp


def precision_and_recall(labels, guesses, count):
    m = jnp.zeros((count, count)).at[labels, guesses].add(1)
    return jnp.diag(m) / m.sum(1), jnp.diag(m) / m.sum(0)
