"""WrongValues: next hour's price"""

import jax.numpy as jnp


def running_cost(e, p):
    return jnp.cumsum(e * p[(jnp.arange(len(e)) + 1) % len(p)])
