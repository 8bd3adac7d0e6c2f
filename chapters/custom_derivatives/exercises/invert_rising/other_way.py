"""Write no rule, but finish with Newton's method. At the solution its steps move nothing, yet one step
makes the first derivative right, and two make the next two right as well.
"""

import jax
import jax.numpy as jnp


def invert_rising(f, params, y):
    def add_digit(x, size):
        return jnp.where(f(x + size, params) < y, x + size, x), None

    x, _ = jax.lax.scan(add_digit, 0.0, 10 * 0.5 ** jnp.arange(1, 40))
    for _ in range(2):
        value, slope = jax.value_and_grad(f)(x, params)
        x = x - (value - y) / slope
    return x
