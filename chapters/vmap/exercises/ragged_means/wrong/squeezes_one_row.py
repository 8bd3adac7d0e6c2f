"""WrongShape: shape ()"""

import jax.numpy as jnp


def ragged_means(padded, lengths):
    sums = jnp.take_along_axis(jnp.cumsum(padded, axis=1), lengths[:, None] - 1, axis=1)
    return (sums / lengths[:, None]).squeeze()
