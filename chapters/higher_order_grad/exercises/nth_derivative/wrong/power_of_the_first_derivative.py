"""WrongValues: derivative of the one before"""

import jax


def nth_derivative(f, n):
    return lambda x: jax.grad(f)(x) ** n
