"""WrongValues: very large"""

import jax.numpy as jnp
import optax


def answer_loss(logits, tokens, in_answer):
    logits = jnp.clip(logits, -1000, 1000)
    losses = optax.softmax_cross_entropy_with_integer_labels(logits[:, :-1], tokens[:, 1:])
    counted = in_answer[:, 1:]
    return jnp.where(counted, losses, 0).sum() / jnp.maximum(counted.sum(), 1)
