"""NotFinite: Do not take its logarithm"""

import jax
import jax.numpy as jnp


def answer_loss(logits, tokens, in_answer):
    right = jnp.take_along_axis(jax.nn.softmax(logits[:, :-1]), tokens[:, 1:, None], axis=-1)[..., 0]
    return -jnp.where(in_answer[:, 1:], jnp.log(right), 0).sum() / jnp.maximum(in_answer[:, 1:].sum(), 1)
