"""WrongValues: can be 0"""

import jax
import jax.numpy as jnp


def smallest_boiler(is_enough, most):
    def halve(bounds):
        low, high = bounds
        middle = (low + high) // 2
        enough = is_enough(middle)
        return jnp.where(enough, low, middle), jnp.where(enough, middle, high)

    low, high = jax.lax.while_loop(lambda b: b[0] + 1 < b[1], halve, (0, most))
    return high
