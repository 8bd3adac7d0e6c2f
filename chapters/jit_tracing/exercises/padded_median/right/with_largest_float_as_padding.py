import jax.numpy as jnp


def padded_median(padded, length):
    ordered = jnp.sort(jnp.where(jnp.arange(len(padded)) < length, padded, jnp.finfo(padded.dtype).max))
    return (ordered[(length - 1) // 2] + ordered[length // 2]) / 2
