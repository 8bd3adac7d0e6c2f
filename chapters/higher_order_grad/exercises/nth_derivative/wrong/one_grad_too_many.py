"""WrongValues: derivative n + 1"""

import jax


def nth_derivative(f, n):
    return jax.grad(nth_derivative(f, n - 1) if n else f)
