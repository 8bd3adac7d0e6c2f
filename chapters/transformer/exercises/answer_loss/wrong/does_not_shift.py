"""WrongValues: on its own token"""

import jax.numpy as jnp
import optax


def answer_loss(logits, tokens, in_answer):
    return jnp.mean(optax.softmax_cross_entropy_with_integer_labels(logits, tokens), where=in_answer)
