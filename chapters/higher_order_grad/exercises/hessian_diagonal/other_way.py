"""Hold the other coordinates still, and it is an ordinary second derivative of one number."""

import jax
import jax.numpy as jnp


def hessian_diagonal(f, x):
    def entry(i):
        def along(value):
            return f(x.at[i].set(value))

        return jax.grad(jax.grad(along))(x[i])

    return jax.lax.map(entry, jnp.arange(len(x)))
