import jax.numpy as jnp


def call_padded(f, heights):
    size = 2 ** (len(heights) - 1).bit_length()
    padded = jnp.pad(heights, (0, size - len(heights)))
    return f(padded)[: len(heights)]
