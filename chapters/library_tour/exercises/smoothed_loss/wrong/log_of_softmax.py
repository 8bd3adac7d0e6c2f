"""NotFinite: stay with logarithms"""

import jax
import jax.numpy as jnp


def smoothed_loss(logits, labels, doubt):
    c = logits.shape[1]
    hot = jax.nn.one_hot(labels, c)
    targets = (1 - doubt) * hot + doubt / c
    return -(targets * jnp.log(jax.nn.softmax(logits))).sum(1).mean()
