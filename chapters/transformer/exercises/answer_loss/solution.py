"""The targets and their mask move together, one place to the left. `jnp.where` discards whatever a token
outside the vocabulary gave, and the count is kept from being 0.
"""

import jax.numpy as jnp
import optax


def answer_loss(logits, tokens, in_answer):
    losses = optax.softmax_cross_entropy_with_integer_labels(logits[:, :-1], tokens[:, 1:])
    counted = in_answer[:, 1:]
    return jnp.where(counted, losses, 0).sum() / jnp.maximum(counted.sum(), 1)
