"""Raised: does n = 0 stop it?"""

import jax


def nth_derivative(f, n):
    return jax.grad(nth_derivative(f, n - 1))
