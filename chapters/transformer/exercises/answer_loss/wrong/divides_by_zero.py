"""NotFinite: no prediction counts"""

import optax


def answer_loss(logits, tokens, in_answer):
    losses = optax.softmax_cross_entropy_with_integer_labels(logits[:, :-1], tokens[:, 1:])
    return losses.mean(where=in_answer[:, 1:])
