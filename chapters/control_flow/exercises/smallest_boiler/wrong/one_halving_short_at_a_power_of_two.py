"""WrongValues: returned = 1
wanted = 0
"""

import jax
import jax.numpy as jnp


def smallest_boiler(is_enough, most):
    def halve(_, bounds):
        low, high = bounds
        middle = (low + high) // 2
        enough = is_enough(middle)
        return jnp.where(enough, low, middle + 1), jnp.where(enough, middle, high)

    halvings = jnp.ceil(jnp.log2(jnp.maximum(most, 2))).astype(int)
    return jax.lax.fori_loop(0, halvings, halve, (0, most))[1]
