"""WrongValues: kernel is flipped"""

import jax
import jax.numpy as jnp


def convolve_shared(s, k):
    return jax.vmap(lambda r: jnp.convolve(r, k, "valid"))(s)
