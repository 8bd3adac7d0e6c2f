"""WrongValues: moved back until they fitted"""

import jax


def ring_write(cache, new, start):
    return jax.lax.dynamic_update_slice_in_dim(cache, new, start % len(cache), axis=0)
