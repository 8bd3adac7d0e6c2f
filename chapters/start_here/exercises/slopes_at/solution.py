"""`grad` needs a function that returns one number, so it goes on the inside. `vmap` then applies the
derivative to each point.
"""

import jax


def slopes_at(f, xs):
    return jax.vmap(jax.grad(f))(xs)
