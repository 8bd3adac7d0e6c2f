"""WrongValues: a share too"""

import jax
import jax.numpy as jnp


def smoothed_loss(logits, labels, doubt):
    c = logits.shape[1]
    hot, logs = jax.nn.one_hot(labels, c), jax.nn.log_softmax(logits)
    return -(jnp.where(hot, 1 - doubt, doubt / (c - 1)) * logs).sum(1).mean()
