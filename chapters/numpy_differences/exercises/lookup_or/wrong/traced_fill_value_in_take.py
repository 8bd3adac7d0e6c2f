"""BrokenRule: no value until the program runs"""

import jax.numpy as jnp


def lookup_or(t, i, d):
    return jnp.take(t, jnp.where(i < 0, len(t), i), fill_value=d)
