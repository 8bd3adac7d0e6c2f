"""LargeIntermediate: table of rows against entries"""

import jax.numpy as jnp


def entry_rows(p, nse):
    return (jnp.arange(nse)[:, None] >= p[1:]).sum(1)
