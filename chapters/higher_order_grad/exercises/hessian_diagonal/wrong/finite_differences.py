"""WrongValues: very large"""

import jax
import jax.numpy as jnp


def hessian_diagonal(f, x, h=2**-7):
    def entry(i):
        return (jax.grad(f)(x.at[i].add(h))[i] - jax.grad(f)(x.at[i].add(-h))[i]) / (2 * h)

    return jax.lax.map(entry, jnp.arange(len(x)))
