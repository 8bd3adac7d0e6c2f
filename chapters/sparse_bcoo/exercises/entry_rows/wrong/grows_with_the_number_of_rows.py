"""ProgramGrows: over = rows"""

import jax.numpy as jnp


def entry_rows(p, nse):
    return sum(jnp.arange(nse) >= end for end in p[1:])
