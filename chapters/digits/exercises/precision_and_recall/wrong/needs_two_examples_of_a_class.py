"""WrongValues: one example"""

import jax.numpy as jnp


def precision_and_recall(labels, guesses, count):
    right = jnp.zeros(count).at[labels].add(labels == guesses)
    guessed, occurred = jnp.bincount(guesses, length=count), jnp.bincount(labels, length=count)
    return jnp.where(guessed > 0, right / guessed, 0), jnp.where(occurred > 1, right / occurred, 0)
