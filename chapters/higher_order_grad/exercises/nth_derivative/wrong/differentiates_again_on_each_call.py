"""BrokenRule: at the same x"""

import jax


def nth_derivative(f, n):
    def derivative(x):
        nonlocal f
        for _ in range(n):
            f = jax.grad(f)
        return f(x)

    return derivative
