"""WrongValues: wrong way round"""

import jax


def two_slopes(f, x, direction, weights, h):
    g = lambda t: weights @ f(x + t * direction)
    return (g(h) - g(-h)) / (2 * h), jax.grad(g)(0.0)
