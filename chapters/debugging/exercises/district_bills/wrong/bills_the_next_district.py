"""WrongValues: billed to the next district"""

import jax.numpy as jnp


def district_bills(x, d, p):
    return (jnp.zeros(len(p)).at[d].add(x / 1000) * p).at[0].divide(2)
