"""Raised: can be a Python number"""

import jax
import jax.numpy as jnp


def global_norm(t):
    return jnp.sqrt(
        sum(jnp.sum(jnp.square(x)) for x in jax.tree.leaves(t) if jnp.issubdtype(x.dtype, jnp.floating))
    )
