"""WrongValues: very small"""

import jax.numpy as jnp


def gauge_error(volts, depths):
    errors = jnp.polyval(jnp.polyfit(volts, depths, 1), volts) - depths
    return jnp.sqrt(jnp.mean(errors**2) + 1e-12)
