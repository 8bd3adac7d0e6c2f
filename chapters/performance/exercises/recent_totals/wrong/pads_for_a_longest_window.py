"""WrongValues: leaving out positions before 0"""

import jax
import jax.numpy as jnp

LONGEST = 1024


def recent_totals(counts, width):
    so_far = jnp.cumsum(counts)
    start = jnp.maximum(LONGEST - width, 0)
    return so_far - jax.lax.dynamic_slice_in_dim(jnp.pad(so_far, (LONGEST, 0)), start, len(counts))
