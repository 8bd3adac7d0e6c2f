"""WrongValues: mixes the points"""

import jax
import jax.numpy as jnp


def slopes_at(f, xs):
    try:
        return jax.grad(lambda xs: jnp.sum(f(xs)))(xs)
    except Exception:
        return jax.vmap(jax.grad(f))(xs)
