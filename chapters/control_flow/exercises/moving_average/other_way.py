"""Each step is a map y → a·y + b, and two such maps join into one of the same form. So `associative_scan`,
from later in the chapter, can join them in parallel.
"""

import jax
import jax.numpy as jnp


def moving_average(xs, alpha):
    def join(earlier, later):
        (a, b), (c, d) = earlier, later
        return a * c, b * c + d

    scales, shifts = jnp.full_like(xs, 1 - alpha), (alpha * xs).at[0].set(xs[0])
    return jax.lax.associative_scan(join, (scales, shifts))[1]
