"""Raised: scalar-output"""

import jax


def slopes_at(f, xs):
    return jax.grad(jax.vmap(f))(xs)
