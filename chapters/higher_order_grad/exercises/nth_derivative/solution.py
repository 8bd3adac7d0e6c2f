"""Each pass wraps the last function in one more `grad`. Nothing is computed until you call it."""

import jax


def nth_derivative(f, n):
    for _ in range(n):
        f = jax.grad(f)
    return f
