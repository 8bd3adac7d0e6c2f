"""WrongType: one entry for each argument"""

import jax


def hvp(f, x, v):
    return jax.vjp(jax.grad(f), x)[1](v)
