"""`jax.device_get` also gives a NumPy array, which may be indexed by the mask."""

import jax
from jaxbook.chapters.jit_tracing import pad_to_bucket


def call_padded(f, heights):
    padded, mask = pad_to_bucket(heights)
    return jax.device_get(f(padded))[mask]
