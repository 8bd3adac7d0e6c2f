"""A linear fit has one minimum and needs no start, so only the period is left to search. A gap's row says 0
= 0, which any wave satisfies. The best period is a good start for the full fit.
"""

import jax
import jax.numpy as jnp


@jax.jit
def period_scan(t, y, periods):
    known = ~jnp.isnan(y)
    y = jnp.where(known, y, 0.0)

    def lowest(period):
        angle = 2 * jnp.pi * t / period
        design = jnp.stack([jnp.ones_like(t), jnp.sin(angle), jnp.cos(angle)], axis=1)
        design = jnp.where(known[:, None], design, 0.0)
        return jnp.sum((design @ jnp.linalg.lstsq(design, y)[0] - y) ** 2)

    return jax.vmap(lowest)(periods)
