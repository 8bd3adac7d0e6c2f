"""LargeIntermediate: (20000, 20000)"""

import jax
import jax.numpy as jnp


def hessian_diagonal(f, x):
    n = len(x)
    product = lambda v: jax.jvp(jax.grad(f), (x,), (v,))[1]
    entry = lambda i: product(jax.nn.one_hot(i, n))[i]
    return jax.vmap(entry)(jnp.arange(n))
