"""WrongValues: holds zeros"""

import jax.numpy as jnp


def running_cost(energy, prices):
    hours = jnp.cumsum(energy != 0) - 1
    return jnp.cumsum(energy * prices[hours % len(prices)])
