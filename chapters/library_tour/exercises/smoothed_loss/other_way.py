"""The targets sum to 1, so the `logsumexp` comes out of the sum, and no target is built."""

import jax
import jax.numpy as jnp


def smoothed_loss(logits, labels, doubt):
    own = jnp.take_along_axis(logits, labels[:, None], axis=1)[:, 0]
    expected = (1 - doubt) * own + doubt * logits.mean(axis=1)
    return (jax.nn.logsumexp(logits, axis=1) - expected).mean()
