"""g takes one number to one number, so a check costs three calls however large `f` is. Yet with a random
direction and random weights, every entry of the Jacobian has a part in the result.
"""

import jax


def two_slopes(f, x, direction, weights, h):
    def g(t):
        return weights @ f(x + t * direction)

    return jax.grad(g)(0.0), (g(h) - g(-h)) / (2 * h)
