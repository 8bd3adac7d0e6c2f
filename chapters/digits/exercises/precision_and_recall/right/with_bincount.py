import jax.numpy as jnp


def precision_and_recall(labels, guesses, count):
    right = jnp.bincount(labels, 1.0 * (labels == guesses), length=count)
    return [right / jnp.bincount(by, length=count).clip(1) for by in (guesses, labels)]
