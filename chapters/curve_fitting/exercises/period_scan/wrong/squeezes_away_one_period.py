"""WrongShape: actual has shape ()"""

import jax
import jax.numpy as jnp


def period_scan(t, y, periods):
    def lowest(period):
        angle = 2 * jnp.pi * t / period
        design = jnp.stack([jnp.ones_like(t), jnp.sin(angle), jnp.cos(angle)], axis=1)
        return jnp.linalg.lstsq(jnp.where(jnp.isnan(y)[:, None], 0, design), jnp.nan_to_num(y))[1]

    return jax.vmap(lowest)(periods).squeeze()
