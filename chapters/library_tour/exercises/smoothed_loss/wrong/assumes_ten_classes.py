"""Raised: need not be ten"""

import jax


def smoothed_loss(z, y, d):
    return -(((1 - d) * jax.nn.one_hot(y, 10) + d / 10) * jax.nn.log_softmax(z)).sum(1).mean()
