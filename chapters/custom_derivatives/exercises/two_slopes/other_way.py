"""Both are `weights @ jacobian @ direction`, multiplied from opposite ends."""

import jax


def two_slopes(f, x, direction, weights, h):
    (row,) = jax.vjp(f, x)[1](weights)
    column = (f(x + h * direction) - f(x - h * direction)) / (2 * h)
    return row @ direction, weights @ column
