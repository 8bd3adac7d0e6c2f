"""The square's slope depends on its input, so it must never see a NaN. A subtraction's slope is always 1,
so it is safe before the `where`.
"""

import jax.numpy as jnp


def gappy_misfit(levels, readings):
    known = ~jnp.isnan(readings)
    errors = jnp.where(known, levels - readings, 0.0)
    return jnp.sum(errors**2) / known.sum()
