"""WrongShape: names in `spec`"""

import jax.numpy as jnp


def block_held(array, spec, sizes, position):
    for axis, name in enumerate(sizes):
        array = jnp.split(array, sizes[name], axis)[position[name]]
    return array
