import jax.numpy as jnp


def padded_median(padded, length):
    positions = jnp.arange(len(padded))
    filler = jnp.where((positions - length) % 2 == 0, jnp.inf, -jnp.inf)
    ordered = jnp.sort(jnp.where(positions < length, padded, filler))
    below = (len(padded) - length) // 2
    return (ordered[below + (length - 1) // 2] + ordered[below + length // 2]) / 2
