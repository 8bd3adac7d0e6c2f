"""LargeIntermediate: an n × n array"""

import jax
import jax.numpy as jnp


def hessian_diagonal(f, x):
    n = len(x)
    product = lambda v: jax.jvp(jax.grad(f), (x,), (v,))[1]
    return jax.lax.map(lambda v: product(v) @ v, jnp.eye(n))
