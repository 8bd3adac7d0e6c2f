"""NotFinite: all the depths are equal"""

import jax.numpy as jnp


def gauge_error(volts, depths):
    x, y = volts - volts.mean(), depths - depths.mean()
    correlation = x @ y / jnp.sqrt((x @ x) * (y @ y))
    return jnp.std(y - correlation * y.std() / x.std() * x)
