"""`middle` is always below `high`, so either branch shrinks the range, and the loop must end. A million
sizes take 20 steps. With `//` in place of `/`, the carry stays a pair of integers.
"""

import jax


def smallest_boiler(is_enough, most):
    def halve(bounds):
        low, high = bounds
        middle = (low + high) // 2
        return jax.lax.cond(is_enough(middle), lambda: (low, middle), lambda: (middle + 1, high))

    low, _ = jax.lax.while_loop(lambda bounds: bounds[0] < bounds[1], halve, (0, most))
    return low
