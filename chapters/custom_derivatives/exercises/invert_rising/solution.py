"""The rule uses only the equation and its solution, so it does not matter how that was found. With one
unknown, the linear solve is a division, which JAX can reverse. And x comes from the decorated function, so
the rule applies again at each order.
"""

import jax
import jax.numpy as jnp
from functools import partial


@partial(jax.custom_jvp, nondiff_argnums=(0,))
def invert_rising(f, params, y):
    def halve(_, ends):
        low, high = ends
        middle = (low + high) / 2
        below = f(middle, params) < y
        return jnp.where(below, middle, low), jnp.where(below, high, middle)

    return jax.lax.fori_loop(0, 40, halve, (0.0, 10.0))[0]


@invert_rising.defjvp
def invert_rising_jvp(f, primals, tangents):
    (params, y), (dparams, dy) = primals, tangents
    x = invert_rising(f, params, y)
    _, change = jax.jvp(lambda params: f(x, params), (params,), (dparams,))
    return x, (dy - change) / jax.grad(f)(x, params)
