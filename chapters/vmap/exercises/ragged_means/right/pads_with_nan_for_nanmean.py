import jax.numpy as jnp


def ragged_means(padded, lengths):
    return jnp.nanmean(jnp.where(jnp.arange(padded.shape[1]) < lengths[:, None], padded, jnp.nan), axis=1)
