import jax
import jax.numpy as jnp


def answer_loss(logits, tokens, in_answer):
    logits, counted = jnp.roll(logits, 1, axis=1), in_answer.at[:, 0].set(False)
    losses = jax.nn.logsumexp(logits, axis=-1) - (logits * jax.nn.one_hot(tokens, logits.shape[-1])).sum(-1)
    return jnp.nan_to_num(losses.mean(where=counted))
