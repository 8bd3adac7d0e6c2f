"""WrongValues: different orders"""

import jax.numpy as jnp


def block_held(array, spec, sizes, position):
    places = dict(zip(sizes, position.values()))
    for axis, name in enumerate(spec):
        if name is not None:
            array = jnp.split(array, sizes[name], axis)[places[name]]
    return array
