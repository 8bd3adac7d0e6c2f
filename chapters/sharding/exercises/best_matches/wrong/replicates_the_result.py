"""BrokenRule: which is not split"""

import jax
import jax.numpy as jnp


def best_matches(q, g):
    return jnp.dot(q, g.T, out_sharding=jax.P(None, "batch")).max(1)
