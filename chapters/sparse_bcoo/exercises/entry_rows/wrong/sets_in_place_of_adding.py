"""WrongValues: three pointers are equal"""

import jax.numpy as jnp


def entry_rows(p, nse):
    return jnp.zeros(nse, int).at[p[1:]].set(1).cumsum()
