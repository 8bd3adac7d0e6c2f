"""Forward mode differentiates a loop of unknown length."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    def cube_root(a):
        return lax.while_loop(lambda x: jnp.abs(x**3 - a) > 1e-4, lambda x: (2 * x + a / x**2) / 3, a)

    return jax.vmap(jax.jacfwd(cube_root)), (jnp.array([2.0, 8.0]),)
