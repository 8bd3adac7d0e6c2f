"""WrongValues: sums of the Hessian's rows"""

import jax
import jax.numpy as jnp


def hessian_diagonal(f, x):
    n = len(x)
    product = lambda v: jax.jvp(jax.grad(f), (x,), (v,))[1]
    return product(jnp.ones(n))
