"""Each step computes one column and keeps one number of it, so the memory is that of a single product. It
still takes n products: only the memory is saved, not the arithmetic.
"""

import jax
import jax.numpy as jnp


def hessian_diagonal(f, x):
    def entry(i):
        direction = jnp.zeros_like(x).at[i].set(1)
        return jax.jvp(jax.grad(f), (x,), (direction,))[1][i]

    return jax.lax.map(entry, jnp.arange(len(x)))
