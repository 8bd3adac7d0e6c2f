"""In `count` steps round the ring, every block visits every device once, and no device holds more than its
own and one visitor. Large matrix products are spread over devices in the same way.
"""

import jax


def rank_block(block):
    count = jax.lax.axis_size("batch")
    ring = [(i, (i + 1) % count) for i in range(count)]
    ranks, visitor = 0, block
    for _ in range(count):
        ranks += (visitor < block[:, None]).sum(axis=1)
        visitor = jax.lax.ppermute(visitor, "batch", ring)
    return ranks
