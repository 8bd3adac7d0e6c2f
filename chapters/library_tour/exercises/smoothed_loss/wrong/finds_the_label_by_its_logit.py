"""WrongValues: has ties"""

import jax
import jax.numpy as jnp


def smoothed_loss(logits, labels, doubt):
    is_label = logits == jnp.take_along_axis(logits, labels[:, None], axis=1)
    targets = (1 - doubt) * is_label + doubt / logits.shape[1]
    return -(targets * jax.nn.log_softmax(logits)).sum(axis=1).mean()
