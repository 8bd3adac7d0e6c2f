"""WrongType: returns a pair"""

import jax


def hvp(f, x, v):
    return jax.jvp(jax.grad(f), (x,), (v,))
