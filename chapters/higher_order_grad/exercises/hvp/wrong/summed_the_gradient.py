"""WrongValues: summed the gradient"""

import jax


def hvp(f, x, v):
    return jax.grad(lambda x: jax.grad(f)(x).sum())(x) * v
