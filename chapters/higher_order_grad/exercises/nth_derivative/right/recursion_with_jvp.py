import jax


def nth_derivative(f, n):
    return nth_derivative(lambda x: jax.jvp(f, (x,), (1.0,))[1], n - 1) if n else f
