"""WrongValues: one too high"""

import jax.numpy as jnp


def entry_rows(p, nse):
    return jnp.zeros(nse, int).at[p].add(1).cumsum()
