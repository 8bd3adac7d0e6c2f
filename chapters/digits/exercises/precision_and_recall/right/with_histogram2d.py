import jax.numpy as jnp


def precision_and_recall(labels, guesses, count):
    table = jnp.histogram2d(labels, guesses, bins=jnp.arange(count + 1))[0]
    right = jnp.diag(table)
    return right / jnp.maximum(table.sum(0), 1), right / jnp.maximum(table.sum(1), 1)
