"""*Reverse-over-reverse*: the derivative along `v` is a scalar, and its gradient is the same product, since
the Hessian is symmetric. The second backward pass has more to remember.
"""

import jax


def hvp(f, x, v):
    return jax.grad(lambda x: jax.grad(f)(x) @ v)(x)
