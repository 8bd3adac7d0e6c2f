"""The three numbers are the positions of b in (n, b), in (b, k) and in (n − k + 1, b)."""

import jax
from jaxbook.chapters.vmap import convolve


def convolve_columns(signals, kernels):
    return jax.vmap(convolve, in_axes=(1, 0), out_axes=1)(signals, kernels)
