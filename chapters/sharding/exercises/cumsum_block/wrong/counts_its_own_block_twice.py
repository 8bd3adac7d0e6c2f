"""WrongValues: its own block twice"""

import jax


def cumsum_block(b):
    return b.cumsum() + jax.lax.all_gather(b.sum(), "batch").cumsum()[jax.lax.axis_index("batch")]
