"""BrokenRule: a fixed count, lower it"""

import jax
import jax.numpy as jnp


def smallest_boiler(is_enough, most):
    def halve(bounds):
        low, high = bounds
        middle = (low + high) // 2
        enough = is_enough(middle)
        return jnp.where(enough, low, middle + 1), jnp.where(enough, middle, high)

    low, high = jax.lax.fori_loop(0, 51, lambda _, b: halve(b), (0, most))
    return low
