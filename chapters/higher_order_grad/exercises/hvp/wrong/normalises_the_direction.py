"""NotFinite: 0 throughout"""

import jax
import jax.numpy as jnp


def hvp(f, x, v):
    length = jnp.linalg.norm(v)
    return length * jax.jvp(jax.grad(f), (x,), (v / length,))[1]
