"""ProgramGrows: over = points"""

import jax
import jax.numpy as jnp


def slopes_at(f, xs):
    return jnp.array([jax.grad(f)(x) for x in xs])
