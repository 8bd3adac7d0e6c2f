"""WrongValues: counts from the end"""

import jax.numpy as jnp


def recent_totals(c, w):
    return c.cumsum() - c.cumsum()[jnp.arange(len(c)) - w]
