"""WrongValues: each gap counts as a reading of 0"""

import jax
import jax.numpy as jnp


@jax.jit
def period_scan(t, y, periods):

    def lowest(period):
        angle = 2 * jnp.pi * t / period
        design = jnp.stack([angle**0, jnp.sin(angle), jnp.cos(angle)], axis=1)
        return jnp.linalg.lstsq(design, jnp.nan_to_num(y))[1][0]

    return jax.vmap(lowest)(periods)
