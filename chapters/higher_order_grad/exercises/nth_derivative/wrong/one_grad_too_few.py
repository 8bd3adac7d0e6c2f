"""WrongValues: derivative n − 1"""

import jax


def nth_derivative(f, n):
    for _ in range(1, n):
        f = jax.grad(f)
    return f
