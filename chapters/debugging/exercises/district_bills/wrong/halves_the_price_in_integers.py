"""WrongValues: not whole numbers"""

import jax.numpy as jnp


def district_bills(litres, districts, prices):
    totals = jnp.zeros(len(prices)).at[districts - 1].add(litres / 1000)
    return totals * prices.at[0].set(prices[0] // 2)
