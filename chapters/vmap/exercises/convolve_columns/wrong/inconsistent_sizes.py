"""Raised: inconsistent sizes"""

import jax

from jaxbook.chapters.vmap import convolve


def convolve_columns(s, k):
    return jax.vmap(convolve, 1, 1)(s, k)
