"""Raised: None if it is shared"""

import jax

from jaxbook.chapters.vmap import convolve


def convolve_shared(s, k):
    return jax.vmap(convolve)(s, k)
