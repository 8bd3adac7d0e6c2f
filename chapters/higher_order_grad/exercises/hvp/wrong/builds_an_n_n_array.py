"""LargeIntermediate: an n × n array"""

import jax


def hvp(f, x, v):
    return v @ jax.jacrev(jax.grad(f))(x)
