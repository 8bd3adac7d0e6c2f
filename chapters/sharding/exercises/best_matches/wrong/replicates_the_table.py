"""BrokenRule: 320,000 entries"""

import jax
import jax.numpy as jnp


def best_matches(q, g):
    return jnp.dot(q, g.T, out_sharding=jax.P()).max(1)
