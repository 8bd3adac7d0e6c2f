"""Compare each meter with each district's number, so that there is no index to get wrong."""

import jax.numpy as jnp


def district_bills(litres, districts, prices):
    numbers = jnp.arange(1, len(prices) + 1)
    totals = jnp.where(districts == numbers[:, None], litres / 1000, 0).sum(axis=1)
    return totals * prices * jnp.where(numbers == 1, 0.5, 1)
