"""WrongValues: counts as a reading of 0"""

import jax.numpy as jnp


def weighted_residuals(m, p, x, y, s):
    return (m(p, x) - jnp.nan_to_num(y)) / s
