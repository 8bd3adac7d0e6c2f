"""WrongValues: every negative index"""

import jax.numpy as jnp


def lookup_or(t, i, d):
    return jnp.where(i < len(t), t[i], d)
