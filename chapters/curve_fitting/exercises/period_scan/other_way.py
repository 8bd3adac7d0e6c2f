"""No solver: take out of `y` its mean, then its share of the sine, then its share of what is new in the
cosine.
"""

import jax
import jax.numpy as jnp


@jax.jit
def period_scan(t, y, periods):
    def centred(values):
        values = jnp.where(jnp.isnan(y), jnp.nan, values)
        return jnp.nan_to_num(values - jnp.nanmean(values, axis=-1, keepdims=True))

    def without(part, values):
        return values - part * (jnp.vecdot(part, values) / jnp.vecdot(part, part))[:, None]

    angles = 2 * jnp.pi * t / periods[:, None]
    sines, cosines = centred(jnp.sin(angles)), centred(jnp.cos(angles))
    left = without(without(sines, cosines), without(sines, centred(y)))
    return jnp.sum(left**2, axis=1)
