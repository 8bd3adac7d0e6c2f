"""WrongValues: sum of one district's litres"""

import jax.numpy as jnp


def district_bills(x, d, p):
    return (jnp.zeros_like(p).at[d - 1].add(x) / 1000 * p).at[0].divide(2)
