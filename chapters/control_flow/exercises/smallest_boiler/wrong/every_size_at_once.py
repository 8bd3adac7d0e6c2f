"""LargeIntermediate: every size at once"""

import jax
import jax.numpy as jnp


def smallest_boiler(ok, most):
    return jax.vmap(ok)(jnp.arange(1_000_001)).argmax()
