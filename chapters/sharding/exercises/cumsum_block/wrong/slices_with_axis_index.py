"""Raised: `axis_index` is traced"""

import jax


def cumsum_block(b):
    return b.cumsum() + jax.lax.all_gather(b.sum(), "batch")[: jax.lax.axis_index("batch")].sum()
