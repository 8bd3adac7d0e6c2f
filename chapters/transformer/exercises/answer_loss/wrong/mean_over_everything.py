"""WrongValues: the number of all the predictions"""

import jax.numpy as jnp
import optax


def answer_loss(logits, tokens, in_answer):
    losses = optax.softmax_cross_entropy_with_integer_labels(logits[:, :-1], tokens[:, 1:])
    return jnp.where(in_answer[:, 1:], losses, 0).mean()
