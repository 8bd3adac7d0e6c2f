import jax


def two_slopes(f, x, direction, weights, h):
    g = lambda t: weights @ f(x + t * direction)
    return weights @ jax.jacrev(f)(x) @ direction, (g(h) - g(-h)) / (2 * h)
