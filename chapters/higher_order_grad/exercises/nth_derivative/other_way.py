"""With one input and one output, forward mode serves as well, and recursion can be the loop."""

import jax
import jax.numpy as jnp


def nth_derivative(f, n):
    if n == 0:
        return f
    lower = nth_derivative(f, n - 1)
    return lambda x: jax.jvp(lower, (x,), (jnp.ones_like(x),))[1]
