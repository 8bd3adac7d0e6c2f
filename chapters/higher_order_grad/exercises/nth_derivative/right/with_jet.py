from jax.experimental.jet import jet


def nth_derivative(f, n):
    return (lambda x: jet(f, (x,), ([1.0] + [0.0] * (n - 1),))[1][-1]) if n else f
