"""Raised: Keep all n rows"""

import jax
import jax.numpy as jnp


@jax.jit
def period_scan(t, y, periods):
    known = ~jnp.isnan(y)

    def lowest(period):
        angle = 2 * jnp.pi * t / period
        design = jnp.stack([angle**0, jnp.sin(angle), jnp.cos(angle)], axis=1)
        return jnp.linalg.lstsq(design[known], y[known])[1][0]

    return jax.vmap(lowest)(periods)
