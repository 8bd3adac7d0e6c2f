"""Make one mask over all the log-probabilities, which is true at each target that counts. No token is used as
an index, so none can be out of range.
"""

import jax
import jax.numpy as jnp


def answer_loss(logits, tokens, in_answer):
    wanted = (tokens[:, 1:, None] == jnp.arange(logits.shape[-1])) & in_answer[:, 1:, None]
    return -jnp.sum(jax.nn.log_softmax(logits[:, :-1]), where=wanted) / jnp.maximum(wanted.sum(), 1)
