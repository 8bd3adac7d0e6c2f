"""WrongValues: the same price"""

import jax
import jax.numpy as jnp


def running_cost(energy, prices):
    hours = []

    def pay(total, used):
        total = total + used * prices[len(hours) % len(prices)]
        hours.append(used)
        return total, total

    return jax.lax.scan(pay, jnp.zeros(()), energy)[1]
