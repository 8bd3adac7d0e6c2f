"""WrongValues: close together"""

import jax.numpy as jnp


def lowest_point(levels):
    lowest = levels.min()
    return lowest, jnp.isclose(levels, lowest).argmax()
