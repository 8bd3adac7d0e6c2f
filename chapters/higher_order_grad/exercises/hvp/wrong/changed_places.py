"""WrongValues: changed places"""

import jax


def hvp(f, x, v):
    return jax.jvp(jax.grad(f), (v,), (x,))[1]
