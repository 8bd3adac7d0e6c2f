"""WrongValues: the gradient itself"""

import jax


def hvp(f, x, v):
    return jax.jvp(jax.grad(f), (x,), (v,))[0]
