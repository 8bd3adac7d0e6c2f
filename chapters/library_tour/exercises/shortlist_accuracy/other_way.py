"""Count the classes that beat the right one. No shape depends on `k`, so it could be traced."""

import jax.numpy as jnp


def shortlist_accuracy(scores, labels, k):
    own = jnp.take_along_axis(scores, labels[:, None], axis=1)
    return ((scores > own).sum(axis=1) < k).mean()
