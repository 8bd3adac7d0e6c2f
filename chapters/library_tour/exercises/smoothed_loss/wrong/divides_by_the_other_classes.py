"""NotFinite: only one class"""

import jax
import jax.numpy as jnp


def smoothed_loss(logits, labels, doubt):
    classes = logits.shape[1]
    log_p, right = jax.nn.log_softmax(logits), jax.nn.one_hot(labels, classes)
    given_away = doubt * (classes - 1) / classes
    others = ((1 - right) * log_p).sum(axis=1) / (classes - 1)
    return -jnp.mean((1 - given_away) * (right * log_p).sum(axis=1) + given_away * others)
