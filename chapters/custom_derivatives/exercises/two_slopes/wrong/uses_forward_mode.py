"""Raised: only a backward rule"""

import jax


def two_slopes(f, x, direction, weights, h):
    g = lambda t: weights @ f(x + t * direction)
    return jax.jacfwd(g)(0.0), (g(h) - g(-h)) / (2 * h)
