"""WrongValues: column of ones"""

import jax
import jax.numpy as jnp


@jax.jit
def period_scan(t, y, periods):

    def lowest(period):
        angle = 2 * jnp.pi * t / period
        design = jnp.stack([angle**0, jnp.sin(angle), jnp.cos(angle)], axis=1)
        return jnp.linalg.lstsq(design[:, 1:], y)[1][0]

    return jax.vmap(lowest)(periods)
