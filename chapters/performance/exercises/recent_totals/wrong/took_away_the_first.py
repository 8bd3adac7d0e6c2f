"""WrongValues: lack the first count"""

import jax.numpy as jnp


def recent_totals(c, w):
    return c.cumsum() - c.cumsum()[jnp.maximum(jnp.arange(len(c)) - w, 0)]
