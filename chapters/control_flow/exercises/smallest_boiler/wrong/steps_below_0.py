"""WrongValues: true below 0"""

import jax
import jax.numpy as jnp


def smallest_boiler(is_enough, most):
    def try_to_remove(size, amount):
        return jnp.where(is_enough(size - amount), size - amount, size), None

    return jax.lax.scan(try_to_remove, most, 2 ** jnp.arange(20), reverse=True)[0]
