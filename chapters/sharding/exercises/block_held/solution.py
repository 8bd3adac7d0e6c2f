"""Each axis of the array is cut by itself. A mesh axis that `spec` does not name is never looked up, so the
devices along it get the same block. That is all that replication means.
"""

import jax.numpy as jnp


def block_held(array, spec, sizes, position):
    for axis, name in enumerate(spec):
        if name is not None:
            array = jnp.split(array, sizes[name], axis)[position[name]]
    return array
