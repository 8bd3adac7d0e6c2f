"""WrongShape: `out_axes` says"""

import jax

from jaxbook.chapters.vmap import convolve


def convolve_columns(s, k):
    return jax.vmap(convolve, (1, 0))(s, k)
