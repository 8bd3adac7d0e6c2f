"""WrongValues: 128 apart"""

import jax.numpy as jnp


def minutes_elapsed(t):
    return (t.astype(jnp.float32) - t[0]) / 60
