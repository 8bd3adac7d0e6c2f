"""WrongValues: one integer in each call"""

import jax
import jax.numpy as jnp


def smallest_boiler(is_enough, most):
    def halve(_, bounds):
        low, high = bounds
        middle = (low + high) / 2
        enough = is_enough(middle)
        return jnp.where(enough, low, middle), jnp.where(enough, middle, high)

    return jnp.round(jax.lax.fori_loop(0, 24, halve, (0.0, 1.0 * most))[1]).astype(int)
