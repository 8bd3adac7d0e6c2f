"""WrongValues: `jnp`"""

import jax
import jax.numpy as jnp


def matmul_shares(w, x, y):
    return jax.vjp(jnp.matmul, x, y)[1](jnp.array(w))
