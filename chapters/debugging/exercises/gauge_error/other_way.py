"""The best line goes through the two means, and its slope has a formula."""

import jax.numpy as jnp


def gauge_error(volts, depths):
    x, y = volts - volts.mean(), depths - depths.mean()
    return jnp.std(y - x * (x @ y) / (x @ x))
