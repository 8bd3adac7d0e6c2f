"""SequentialLoop: over = signals"""

import jax

from jaxbook.chapters.vmap import convolve


def convolve_shared(s, k):
    return jax.lax.map(lambda r: convolve(r, k), s, batch_size=64)
