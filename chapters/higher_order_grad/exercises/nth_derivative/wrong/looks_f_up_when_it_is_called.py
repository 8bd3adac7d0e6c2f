"""Raised: looks `f` up when it is called"""

import jax


def nth_derivative(f, n):
    for _ in range(n):
        f = lambda x: jax.grad(f)(x)
    return f
