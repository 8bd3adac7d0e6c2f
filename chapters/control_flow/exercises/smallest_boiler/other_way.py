"""Twenty halvings always suffice, so a loop of fixed length will do, and it cannot hang."""

import jax
import jax.numpy as jnp


def smallest_boiler(is_enough, most):
    def try_to_remove(size, amount):
        smaller = jnp.maximum(size - amount, 0)
        return jnp.where(is_enough(smaller), smaller, size), None

    return jax.lax.scan(try_to_remove, most, 2 ** jnp.arange(20), reverse=True)[0]
