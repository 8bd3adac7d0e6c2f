"""The 0 gives each call one row of `signals`. The None gives each call the whole kernel."""

import jax
from jaxbook.chapters.vmap import convolve


def convolve_shared(signals, kernel):
    return jax.vmap(convolve, in_axes=(0, None))(signals, kernel)
