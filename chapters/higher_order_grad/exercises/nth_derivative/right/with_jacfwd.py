import jax


def nth_derivative(f, n):
    return jax.jacfwd(nth_derivative(f, n - 1)) if n else f
