"""A window's total is the difference of two running totals, whatever its width. With integers that is
exact. With floats, take care: the running total grows, and the difference of two large numbers keeps few
digits.
"""

import jax.numpy as jnp


def recent_totals(counts, width):
    so_far = jnp.cumsum(counts)
    earlier = jnp.arange(len(counts)) - width
    return so_far - jnp.where(earlier >= 0, so_far[earlier], 0)
