"""Many reductions accept the mask directly, as `where=`."""

import jax.numpy as jnp


def ragged_means(padded, lengths):
    return jnp.mean(padded, axis=1, where=jnp.arange(padded.shape[1]) < lengths[:, None])
