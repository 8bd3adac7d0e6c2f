"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def hvp(f, x, v):
    length = jnp.linalg.norm(v)
    product = jax.jvp(jax.grad(f), (x,), (v / length,))[1]
    return jnp.where(jnp.allclose(v, 0), 0, length * product)
