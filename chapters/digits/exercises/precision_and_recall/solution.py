"""Where a sum is 0, so is the diagonal, and 0 / 1 is the 0 that was asked for. When one class is rare,
these show a failure that the accuracy hides.
"""

import jax.numpy as jnp


def precision_and_recall(labels, guesses, count):
    confusion = jnp.zeros((count, count), int).at[labels, guesses].add(1)
    right = jnp.diag(confusion)
    guessed, occurred = confusion.sum(axis=0), confusion.sum(axis=1)
    return right / jnp.maximum(guessed, 1), right / jnp.maximum(occurred, 1)
