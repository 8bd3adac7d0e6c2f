"""WrongValues: `h` is very small"""

import jax


def two_slopes(f, x, direction, weights, h):
    g = lambda t: weights @ f(x + t * direction)
    return jax.grad(g)(0.0), (g(h) - g(-h)) / (2 * h + 1e-8)
