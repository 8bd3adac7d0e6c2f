"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def slopes_at(f, xs):
    slopes = jax.vmap(jax.grad(f))(xs)
    return jnp.where(jnp.abs(slopes) < 1e-5, 0, slopes)
