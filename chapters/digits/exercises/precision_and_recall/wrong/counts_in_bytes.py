"""WrongValues: Count each class's right answers"""

import jax.numpy as jnp


def precision_and_recall(labels, guesses, count):
    m = jnp.zeros((count, count), jnp.uint8).at[labels, guesses].add(1)
    return jnp.diag(m) / jnp.maximum(m.sum(0), 1), jnp.diag(m) / jnp.maximum(m.sum(1), 1)
