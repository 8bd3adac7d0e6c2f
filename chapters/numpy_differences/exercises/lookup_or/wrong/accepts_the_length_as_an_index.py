"""WrongValues: Is a comparison off by one?"""

import jax.numpy as jnp


def lookup_or(t, i, d):
    return jnp.where((i >= 0) & (i <= len(t)), t[i], d)
