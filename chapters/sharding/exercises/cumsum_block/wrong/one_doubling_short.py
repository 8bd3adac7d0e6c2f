"""WrongValues: actual has shape (7,)"""

import jax.numpy as jnp
import numpy as np
from jax import lax


def cumsum_block(block):
    me, count = lax.axis_index("batch"), lax.psum(1, "batch")

    def from_left(value, by):
        moved = lax.ppermute(value, "batch", [(i, (i + by) % count) for i in range(count)])
        return jnp.where(me >= by, moved, 0)

    offset = from_left(block.sum(), 1)
    for level in range(int(np.log2(count))):
        offset = offset + from_left(offset, 2**level)
    return jnp.cumsum(block) + offset
