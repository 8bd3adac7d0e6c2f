"""WrongValues: the first derivative, however large n is"""

import jax


def nth_derivative(f, n):
    return jax.grad(f)
