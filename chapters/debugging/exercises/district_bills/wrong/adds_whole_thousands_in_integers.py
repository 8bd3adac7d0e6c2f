"""WrongValues: over 2.1 billion"""

import jax.numpy as jnp


def district_bills(litres, districts, prices):
    rates = prices[districts - 1]
    whole = jnp.zeros_like(prices).at[districts - 1].add(litres // 1000 * rates)
    rest = jnp.zeros(len(prices)).at[districts - 1].add(litres % 1000 * rates / 1000)
    return (whole + rest).at[0].multiply(0.5)
