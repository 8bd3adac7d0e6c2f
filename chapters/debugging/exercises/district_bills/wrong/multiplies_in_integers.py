"""WrongValues: litres times its price"""

import jax.numpy as jnp


def district_bills(x, d, p):
    return (jnp.zeros_like(p).at[d - 1].add(x) * p / 1000).at[0].divide(2)
