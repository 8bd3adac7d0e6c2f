"""ProgramGrows: over = labels"""

import jax.numpy as jnp


def pixel_variances(x, y, count):
    return jnp.stack([x.var(0, where=(y == c)[:, None, None]) for c in range(count)])
