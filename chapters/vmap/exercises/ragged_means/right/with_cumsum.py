import jax.numpy as jnp


def ragged_means(padded, lengths):
    return jnp.cumsum(padded, axis=1)[jnp.arange(len(padded)), lengths - 1] / lengths
