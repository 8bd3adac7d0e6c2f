"""WrongValues: last of 256 runs"""

import jax
import jax.numpy as jnp


def longest_burn(burning):
    starts = burning & ~jnp.append(False, burning[:-1])
    return jax.ops.segment_sum(burning.astype(int), jnp.cumsum(starts), num_segments=100).max()
