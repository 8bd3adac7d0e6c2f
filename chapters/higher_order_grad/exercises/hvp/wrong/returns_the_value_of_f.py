"""WrongShape: This is `f(x)`"""

import jax


def hvp(f, x, v):
    return jax.jvp(f, (x,), (v,))[0]
