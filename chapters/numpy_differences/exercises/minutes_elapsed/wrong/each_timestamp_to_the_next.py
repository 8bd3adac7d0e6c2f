"""WrongValues: each timestamp to the next"""

import jax.numpy as jnp


def minutes_elapsed(t):
    return jnp.diff(t, prepend=t[0]) / 60
