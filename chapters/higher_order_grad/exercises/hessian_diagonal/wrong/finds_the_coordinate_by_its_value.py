"""WrongValues: has ties"""

import jax
import jax.numpy as jnp


def hessian_diagonal(f, x):
    def entry(value):
        direction = jnp.where(x == value, 1.0, 0.0)
        return jax.jvp(jax.grad(f), (x,), (direction,))[1] @ direction

    return jax.lax.map(entry, x)
