"""BrokenRule: expected a function"""

import jax


def nth_derivative(f, n):
    jax.grad(f)
