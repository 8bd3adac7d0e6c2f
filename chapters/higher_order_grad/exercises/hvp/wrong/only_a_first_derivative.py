"""WrongShape: only a first derivative"""

import jax


def hvp(f, x, v):
    return jax.jvp(f, (x,), (v,))[1]
