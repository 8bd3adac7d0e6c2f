import jax.numpy as jnp


def district_bills(litres, districts, prices):
    totals = jnp.zeros(len(prices), dtype=int).at[districts].add(litres)
    bills = totals * prices / 1000
    bills.at[0].multiply(0.5)
    return bills
