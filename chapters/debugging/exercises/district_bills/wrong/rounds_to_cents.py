"""WrongValues: unrounded"""

import jax.numpy as jnp


def district_bills(litres, districts, prices):
    totals = jnp.zeros(len(prices)).at[districts - 1].add(litres / 1000)
    return jnp.round((totals * prices).at[0].multiply(0.5))
