"""WrongValues: two nearby values"""

import jax


def slopes_at(f, xs):
    return jax.vmap(lambda x: (f(x + 0.01) - f(x - 0.01)) / 0.02)(xs)
