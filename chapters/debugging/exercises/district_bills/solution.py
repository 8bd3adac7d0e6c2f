"""Every meter was billed to the next district, and the last district's were dropped. The halved bills were
never kept. And large totals overflowed, which small test inputs would never show.
"""

import jax.numpy as jnp


def district_bills(litres, districts, prices):
    totals = jnp.zeros(len(prices)).at[districts - 1].add(litres / 1000)
    bills = totals * prices
    return bills.at[0].multiply(0.5)
